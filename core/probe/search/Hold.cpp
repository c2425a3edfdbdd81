#include "core/probe/search/Hold.h"

#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// Until one pace has been held and another refused, each is this many times the last or a part of
/// it. Then the gap between them is halved, down to the second factor.
constexpr double paceFactor = 1.6;
constexpr double closeEnough = 1.15;
constexpr int mostHolds = 7;
/// The rest after a refusal, in the longest waits seen.
constexpr double restAfterRefusal = 1.5;
constexpr double mostOfTimeForRest = 0.2;
/// The first pace is this share of the busiest, which had a burst in it.
constexpr double shareOfBusiest = 0.7;

/// The most that got through in any stretch of that length, a second.
double busiestPace(Trace trace, Duration length)
{
    std::vector<Instant> accepted;
    for (const auto& seen : trace) {
        if (seen.accepted())
            accepted.push_back(seen.sent);
    }
    std::ptrdiff_t most = 0;
    for (auto first = accepted.begin(); first != accepted.end(); ++first)
        most = std::max(most, std::lower_bound(first, accepted.end(), *first + length) - first);
    return static_cast<double>(most) /
           toSeconds(std::min(length, trace.back().ended - trace.front().sent) + 1s);
}

} // namespace

ProbeStep holdStep(Instant at, Duration gap, Duration horizon, const Conditions& conditions)
{
    // Any faster, the rate budget would turn it into bursts.
    const auto budgetGap = (1s + conditions.latency + serverLag) / conditions.requestsInOneSecond;
    return {ProbeStep::Kind::Paced, at, countless, std::max(gap, budgetGap), horizon};
}

std::optional<HeldPace> paceHeldIn(Trace hold)
{
    if (hold.size() < 2 || std::ranges::any_of(hold, &Observation::refused))
        return std::nullopt;
    const auto length = hold.back().sent - hold.front().sent + 1us;
    return HeldPace{{static_cast<double>(hold.size() - 1) / toSeconds(length)}, length};
}

ProbePlan PaceSearch::nextPlan(Trace trace, const Conditions& conditions, Duration horizon)
{
    if (holds_ == 0) {
        pace_ = shareOfBusiest * busiestPace(trace, horizon);
    } else if (const auto held = paceHeldIn(trace.subspan(from_))) {
        bracket_.low = pace_;
        // One that was cut short says less than a slower one that lasted.
        if (!fastest_ || 2 * held->length > horizon)
            fastest_ = held;
        pace_ = bracket_.high < unbounded ? std::sqrt(pace_ * bracket_.high) : pace_ * paceFactor;
    } else {
        bracket_.high = pace_;
        pace_ = bracket_.low > 0 ? std::sqrt(pace_ * bracket_.low) : pace_ / paceFactor;
    }
    if (++holds_ > mostHolds || bracket_.high < closeEnough * bracket_.low || horizon == 0s ||
        pace_ == 0)
        return {};
    from_ = trace.size();
    const bool rests = pace_ < bracket_.high && (holds_ == 1 || endsInRefusal(trace));
    const auto rest = std::min(scaled(longestWait(trace), rests ? restAfterRefusal : 0),
                               scaled(conditions.deadline - conditions.start, mostOfTimeForRest));
    return {holdStep(conditions.start + rest, fromSeconds(1 / pace_), horizon, conditions)};
}

} // namespace ratescope
