#include "core/probe/plan/Polls.h"

#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/plan/Panel.h"

namespace ratescope {
namespace {

/// The usual windows, thinned out to as few refusals as leave no long wait for nothing. The gaps
/// grow too, so a lock-out that each poll restarts comes to an end.
constexpr std::array<Duration, 16> usualWaits{150ms, 1s,    3s,    10s, 20s, 40s, 1min, 2min,
                                              5min,  10min, 30min, 1h,  3h,  6h,  12h,  24h};
/// A lock-out is known well enough at this spread, and each one is narrowed by this many polls.
constexpr double lockOutSpread = 0.03;
constexpr int pollsInLockOut = 3;

} // namespace

ProbePlan recoveryPolls(Trace trace, const Conditions& conditions)
{
    const auto streak = streaksOf(trace).back();
    const auto last = trace[streak.last].sent;
    const auto after = [&](Instant from, Duration wait) {
        return from + wait + marginFor(wait, conditions) + conditions.refusalLatency;
    };
    ProbePlan plan;
    auto previous = last + streak.length(trace) / 4;
    if (conditions.hintEnd > last) {
        previous = *conditions.hintEnd;
        plan.push_back({ProbeStep::Kind::Poll, previous});
    }
    for (const auto wait : usualWaits) {
        auto at = after(last, wait);
        if (at <= previous)
            continue;
        // A window that the very first request opened ends sooner.
        for (const auto window : usualWaits) {
            const auto end = after(trace.front().sent, window);
            if (end > previous + (at - previous) / 4 && end < at)
                at = end;
        }
        plan.push_back({ProbeStep::Kind::Poll, previous = at});
    }
    return plan;
}

ProbePlan lockOutPolls(Trace trace, const Diagnosis& diagnosis, const Conditions& conditions)
{
    const auto length = diagnosis.lockOut.value_or(Range{});
    const auto margin = marginFor(fromSeconds(length.high), conditions);
    const auto streak = streaksOf(trace).back();
    const auto began = trace[diagnosis.restarts ? streak.last : streak.first].sent;
    const bool isKnown =
        spreadOf(length) <= lockOutSpread || fromSeconds(length.width()) < 4 * margin;
    const auto end = began + fromSeconds(length.high) + margin;
    if (isRestartUntested(diagnosis, trace) && diagnosis.restarts)
        return pollsAt({end}, std::nullopt);
    if (isRestartUntested(diagnosis, trace) && isKnown)
        return pollsAt({began + fromSeconds(length.low) - margin, end}, std::nullopt);
    if (isKnown)
        return {};
    std::vector<Instant> moments;
    for (int poll = 1; poll <= pollsInLockOut; ++poll)
        moments.push_back(began + fromSeconds(length.low + length.width() * poll / pollsInLockOut));
    auto plan = pollsAt(std::move(moments), Bracket{began + roundestDurationIn(length), margin});

    // A poll that finds the lock-out over, but no room, would begin another.
    auto earliest = conditions.start;
    for (const auto& candidate : diagnosis.candidates) {
        const auto limiter = candidate.best.after(diagnosis.explained);
        earliest = std::max(earliest, conditions.start + limiter->state(conditions.start).retryIn);
    }
    std::erase_if(plan, [&](const ProbeStep& poll) { return poll.at < earliest; });
    for (std::size_t i = 1; diagnosis.restarts && i < plan.size(); ++i)
        plan[i].at += plan[i - 1].at - began;
    return plan;
}

} // namespace ratescope
