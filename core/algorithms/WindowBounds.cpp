#include "core/algorithms/WindowBounds.h"

namespace ratescope {

Range WindowGrid::position(double time) const
{
    const Range since{time - origin.high, time - origin.low};
    return {std::max(since.low / (since.low < 0 ? window.low : window.high), -1.0),
            std::max(since.high / (since.high < 0 ? window.high : window.low), -1.0)};
}

Range WindowGrid::start(double number) const
{
    if (number < 0)
        return {dawn + (number + 1) * window.high,
                dawn > -unbounded ? origin.high - window.low : dawn};
    return {origin.low + number * window.low, origin.high + number * window.high};
}

bool WindowGrid::turnsWithinEach(std::span<const Range> stretches) const
{
    return std::ranges::all_of(stretches, [this](Range stretch) {
        return std::floor(position(stretch.high).high) > position(stretch.low).low;
    });
}

double excusedUntil(const Region& region, const Family& family, const Evidence& evidence)
{
    if (!family.partlySpent)
        return -unbounded;
    if (evidence.renewals.empty())
        return region.firstEnd.high;
    return std::min(region.firstEnd.high, std::nextafter(evidence.renewals.front().low, unbounded));
}

EarlierUse useInFirstWindow(const LimiterSpec& spec, const Region& witness,
                            const Evidence& evidence)
{
    const auto& first = evidence.withoutRefusals.ceilings.front();
    if (first.arrival.low >= witness.firstEnd.low)
        return {};
    const double capacity = spec.capacity;
    return {static_cast<std::uint32_t>(std::max(capacity - first.charged - first.spare, 0.0))};
}

} // namespace ratescope
