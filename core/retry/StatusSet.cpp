#include "core/retry/StatusSet.h"

#include "core/base/InputError.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

#include <fmt/format.h>

namespace ratescope {

StatusSet StatusSet::parse(std::string_view text)
{
    StatusSet set;
    const auto lower = lowered(trimmed(text));
    if (lower == "none" || lower == "off")
        return set;
    for (const auto item : split(lower, ",;")) {
        const bool range = item.find('-') != std::string_view::npos;
        for (const auto part : range ? std::vector{item} : split(item, " ")) {
            const auto [from, to] = splitOnce(part, '-');
            std::string low(from);
            std::string high(range ? to : from);
            std::ranges::replace(low, 'x', '0');
            std::ranges::replace(high, 'x', '9');
            const double lowest = readDecimal(low).value_or(0);
            const double highest = readDecimal(high).value_or(0);
            if (low.size() != 3 || high.size() != 3 || lowest < first || highest < lowest ||
                highest > last)
                throw InputError(fmt::format(
                    "\"{}\" is not an error status; write them like 429, 500-504 or 5xx", part));
            for (auto status = static_cast<int>(lowest); status <= highest; ++status)
                set.members_.set(status - first);
        }
    }
    return set;
}

std::string StatusSet::format() const
{
    std::vector<std::string> items;
    for (int status = first; status <= last; ++status) {
        if (!contains(status))
            continue;
        const int start = status;
        while (contains(status + 1) && (status + 1) % 100 != 0)
            ++status;
        if (status - start == 99)
            items.push_back(fmt::format("{}xx", start / 100));
        else if (status > start)
            items.push_back(fmt::format("{}-{}", start, status));
        else
            items.push_back(std::to_string(start));
    }
    return items.empty() ? "none" : fmt::format("{}", fmt::join(items, ", "));
}

} // namespace ratescope
