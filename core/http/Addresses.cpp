#include "core/http/Addresses.h"

#include "core/base/Text.h"

namespace ratescope {

std::vector<std::string_view> addressesIn(const Headers& headers)
{
    std::vector<std::string_view> addresses;
    for (const auto& [name, value] : headers) {
        if (equalsIgnoringCase(name, "link")) {
            for (auto rest = splitOnce(value, '<').second; !rest.empty();) {
                const auto [address, after] = splitOnce(rest, '>');
                addresses.push_back(address);
                rest = splitOnce(after, '<').second;
            }
        } else if (equalsIgnoringCase(name, "refresh")) {
            // "5; url=/next", where "url=" may be left out.
            const auto start = std::min(value.find_first_not_of("0123456789.;, "), value.size());
            auto address = std::string_view(value).substr(start);
            if (const auto [word, rest] = splitOnce(address, '=');
                equalsIgnoringCase(trimmed(word), "url"))
                address = trimmed(rest);
            addresses.push_back(address);
        } else if (containsIgnoringCase(name, "location") || value.starts_with("http://") ||
                   value.starts_with("https://")) {
            addresses.emplace_back(value);
        }
    }
    return addresses;
}

} // namespace ratescope
