#include "core/algorithms/Region.h"

#include "core/algorithms/Description.h"

namespace ratescope {

namespace {

bool narrowInEachEpisode(Region& region, Family family, const Evidence& evidence)
{
    // Begun afresh, it would not have refused the first request after a lock-out.
    const auto refusesAgain = [](const Evidence& episode) {
        const auto trigger = std::ranges::find_if(episode.trace, &Observation::refused);
        return std::any_of(trigger, episode.trace.end(), [&](const Observation& seen) {
            return seen.refused() && seen.sent >= trigger->ended;
        });
    };
    if (std::ranges::any_of(evidence.episodes, refusesAgain) ||
        !narrow(region, family, evidence.episodes.front()))
        return false;
    family.partlySpent = false;
    for (const auto& episode : std::span(evidence.episodes).subspan(1)) {
        Region later = region;
        if (!narrow(later, family, episode))
            return false;
        region.capacity = later.capacity;
    }
    return true;
}

} // namespace

bool hasBoundaries(const Family& family)
{
    return family.stepped || descriptionOf(family.algorithm).hasBoundaries;
}

bool endsWithLockOut(const Family& family)
{
    return descriptionOf(family.algorithm).resetsAtOnce() &&
           family.alignment == Alignment::FirstRequest;
}

bool hasPhase(const Family& family)
{
    if (hasRate(family.algorithm))
        return family.stepped;
    return family.partlySpent || family.alignment == Alignment::Clock;
}

bool narrow(Region& region, const Family& family, const Evidence& evidence)
{
    if (!evidence.episodes.empty() && endsWithLockOut(family))
        return narrowInEachEpisode(region, family, evidence);
    const Range opening = evidence.arrivals.front();
    if (hasPhase(family)) {
        region.firstEnd.high = std::min(region.firstEnd.high, opening.high + region.period.high);
        region.period.low = std::max(region.period.low, region.firstEnd.low - opening.high);
        if (region.firstEnd.empty() || region.period.empty())
            return false;
    } else {
        // Of requests sent together, any may have arrived first.
        region.firstEnd = {opening.low + region.period.low, opening.high + region.period.high};
    }
    return descriptionOf(family.algorithm).narrow(region, family, evidence);
}

} // namespace ratescope
