#include "core/probe/search/Appraisal.h"

#include "core/algorithms/Description.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/plan/Planner.h"

namespace ratescope {
namespace {

/// From this spread of the rate on, a trial's polls measure a window better than a plan would.
constexpr double measurableSpread = 0.4;
/// And from this one on, it is known how long a bucket must rest to overflow.
constexpr double spreadToOverflow = 0.1;
/// A limit that allows this many times the pace of another cannot be the one that holds a job back.
constexpr double clearlyFaster = 1.15;
/// What one more trial usually takes.
constexpr std::uint32_t refusalsOfTrial = 3;
constexpr double windowsOfTrial = 2.3;
/// Besides whole minutes, these are the windows that people tie to the clock.
constexpr std::array usualSecondsOnClock{1.0, 2.0, 5.0, 10.0, 15.0, 20.0, 30.0};

} // namespace

bool locksOutByCounting(const LimiterSpec& spec)
{
    return spec.countsRefusals &&
           (descriptionOf(spec.algorithm).remembersEach() || spec.capacity <= 2);
}

bool needsToOverflow(const Diagnosis& diagnosis)
{
    const auto& likeliest = diagnosis.likeliest();
    return hasRate(likeliest.algorithm) && spreadOf(likeliest.rate) < spreadToOverflow &&
           likeliest.capacity.high == maxCapacity;
}

bool leadsWithWindow(const Diagnosis& diagnosis)
{
    const auto& leader = diagnosis.likeliest();
    const auto isRival = [&](const Candidate& other) {
        return &other != &leader && other.fitsUnspent &&
               !descriptionOf(other.algorithm).refillsSmoothly;
    };
    return hasWindow(leader.algorithm) && !descriptionOf(leader.algorithm).refillsSmoothly &&
           spreadOf(leader.rate) < measurableSpread &&
           (areOneRule(diagnosis.candidates) ||
            std::ranges::none_of(diagnosis.candidates, isRival));
}

bool setsThePace(const Candidate& candidate, const Conditions& conditions)
{
    return candidate.rate.empty() ||
           candidate.rate.low * toSeconds(conditions.leeway.steadyGap()) < clearlyFaster;
}

bool needsRest(const Candidate& candidate)
{
    return descriptionOf(candidate.algorithm).refillsSmoothly || candidate.capacity.low <= 2;
}

bool isOdd(const Candidate& candidate)
{
    return hasWindow(candidate.algorithm) &&
           std::floor(candidate.window.high) < candidate.window.low;
}

bool isOddOnClock(const Candidate& candidate)
{
    const auto window = candidate.window;
    return descriptionOf(candidate.algorithm).resetsAtOnce() &&
           candidate.alignment == Alignment::Clock &&
           std::floor(window.high / 60) < window.low / 60 &&
           std::ranges::none_of(usualSecondsOnClock,
                                [&](double seconds) { return window.holds(seconds); });
}

bool followsRecovery(Trace evidence)
{
    const auto streaks = streaksOf(evidence);
    return streaks.size() > 1 &&
           streaks.back().first <=
               streaks[streaks.size() - 2].recovery.value_or(0) + refusalsOfTrial;
}

bool hasTimeForTrial(Trace evidence, const Diagnosis& diagnosis, Instant now)
{
    const auto window = refillTime(diagnosis.likeliest().best.spec);
    return !diagnosis.lockOut &&
           now - evidence.front().sent + scaled(window, windowsOfTrial) < fairTime(window);
}

bool canAffordTrial(Trace evidence, const Diagnosis& diagnosis, Instant now)
{
    return hasTimeForTrial(evidence, diagnosis, now) &&
           std::ranges::count_if(evidence, &Observation::refused) + refusalsOfTrial <= fairRefusals;
}

} // namespace ratescope
