#pragma once

#include "core/limits/Limit.h"

namespace ratescope {

/// How an API's limit differs from the one expected.
enum class Difference : std::uint8_t {
    Lower,
    Higher,
    /// About twice as high, or three times, as when each replica counts alone.
    Multiplied,
    Longer,
    Shorter,
    Off,
    OtherAlgorithm,
    /// The check could not tell.
    Unknown
};
constexpr auto namesOf(Difference)
{
    return names("lower", "higher", "doubled", "longer", "shorter", "off", "other-algorithm",
                 "unknown");
}

/// What came of checking one stated limit.
struct LimitCheck {
    Limit expected;
    /// Empty if the API has that limit.
    std::vector<Difference> differences;
    /// What the API did, in words.
    std::string seen;

    bool passed() const { return differences.empty(); }
};

} // namespace ratescope
