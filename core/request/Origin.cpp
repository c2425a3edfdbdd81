#include "core/request/Origin.h"

#include "core/base/Text.h"

namespace ratescope {
namespace {

std::size_t hostStartIn(std::string_view url)
{
    constexpr std::string_view slashes = "://";
    const auto found = url.find(slashes);
    // One that comes later belongs to the path or the query.
    return found < url.find_first_of("/?#") ? found + slashes.size() : 0;
}

} // namespace

std::string_view beforePath(std::string_view url)
{
    return url.substr(0, url.find_first_of("/?#", hostStartIn(url)));
}

std::string withoutUser(std::string_view start)
{
    const auto at = start.rfind('@');
    return std::string(at == std::string_view::npos ? "" : start.substr(0, hostStartIn(start)))
        .append(start.substr(at + 1));
}

std::string originIn(std::string_view url)
{
    auto origin = lowered(withoutUser(beforePath(trimmed(url))));
    if (const std::string_view usual = origin.starts_with("https://") ? ":443" : ":80";
        origin.ends_with(usual))
        origin.resize(origin.size() - usual.size());
    return origin;
}

} // namespace ratescope
