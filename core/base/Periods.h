#pragma once

#include "core/base/Time.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace ratescope {

/// A length of time that has a word of its own, as in "100/min" and "100 requests a minute".
struct NamedPeriod {
    Duration length;
    std::string_view symbol;
    std::string_view article;
    std::string_view noun;
};

inline constexpr std::array<NamedPeriod, 5> namedPeriods{{{1s, "s", "a", "second"},
                                                          {1min, "min", "a", "minute"},
                                                          {1h, "h", "an", "hour"},
                                                          {24h, "day", "a", "day"},
                                                          {744h, "month", "a", "month"}}};

/// Null if that length has no name.
constexpr const NamedPeriod* namedPeriodOf(Duration length)
{
    const auto* period = std::ranges::find(namedPeriods, length, &NamedPeriod::length);
    return period == namedPeriods.end() ? nullptr : period;
}

} // namespace ratescope
