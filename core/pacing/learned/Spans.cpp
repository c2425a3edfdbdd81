#include "core/pacing/learned/Spans.h"

#include <numbers>

namespace ratescope::learned {

double oddSpansUnder(double seconds)
{
    constexpr double middle = 3;
    constexpr double spread = 1.6;
    return 0.5 + std::atan(std::log(seconds / middle) / spread) / std::numbers::pi;
}

double spansBetween(Duration shortest, Duration longest)
{
    double round = 0;
    for (const auto& [length, share] : roundSpans)
        round += length > shortest && length <= longest ? share : 0;
    return std::lerp(oddSpansUnder(toSeconds(longest)) - oddSpansUnder(toSeconds(shortest)), round,
                     roundShare);
}

} // namespace ratescope::learned
