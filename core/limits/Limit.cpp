#include "core/limits/Limit.h"

#include "core/base/Periods.h"
#include "core/base/Units.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

std::string periodOf(const LimiterSpec& rule)
{
    if (!hasWindow(rule.algorithm))
        return hasRate(rule.algorithm) ? "bucket" : "at-once";
    const auto* period = namedPeriodOf(rule.window);
    return "per-" + (period ? std::string(period->noun) : formatDuration(rule.window));
}

std::string madeUpName(const Limit& limit)
{
    std::string name = limit.on.empty() ? "" : limit.on.front() + "-";
    return name + (limit.unit.empty() ? "" : limit.unit + "-") + periodOf(limit.rule);
}

} // namespace

bool Limit::covers(const Demand& demand) const
{
    return on.empty() || std::ranges::find_first_of(on, demand.names) != on.end();
}

std::vector<std::string> namesOfLimits(const Limits& limits)
{
    std::vector<std::string> wanted(limits.size());
    std::ranges::transform(limits, wanted.begin(), [&](const Limit& limit) {
        return !limit.name.empty()  ? limit.name
               : limits.size() == 1 ? "default"
                                    : madeUpName(limit);
    });
    auto names = wanted;
    for (std::size_t index = 0; index < limits.size(); ++index) {
        if (!limits[index].name.empty() || std::ranges::count(wanted, wanted[index]) == 1)
            continue;
        std::string name;
        for (int twin = 1; name.empty() || std::ranges::count(names, name) > 0; ++twin)
            name = fmt::format("{}-{}", wanted[index], twin);
        names[index] = name;
    }
    return names;
}

} // namespace ratescope
