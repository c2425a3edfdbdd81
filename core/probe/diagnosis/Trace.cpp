#include "core/probe/diagnosis/Trace.h"

#include "core/algorithms/LimiterSpec.h"

namespace ratescope {
namespace {

/// A few refusals do not show the network at its slowest.
constexpr int travelInRefusals = 2;
constexpr Duration travelAllowance = 5ms;
/// Three 503s among eight answers would be rare chance where one in a hundred fails.
constexpr int unavailableWanted = 3;
constexpr std::size_t unavailableAmong = 8;
/// A busy machine notes a request's departure late, by up to the time it seemed to queue. A longer
/// wait is for a connection.
constexpr Duration latestNotedDeparture = 50ms;

} // namespace

std::optional<std::size_t> endsInUnavailable(std::span<const Attempt> attempts)
{
    int wanted = unavailableWanted;
    for (std::size_t back = 1; back <= std::min(unavailableAmong, attempts.size()); ++back) {
        const auto index = attempts.size() - back;
        if (attempts[index].status == 503 && --wanted == 0)
            return index;
    }
    return std::nullopt;
}

std::vector<Observation> traceOf(std::span<const Attempt> attempts)
{
    const bool plainlyThrottled = std::ranges::any_of(attempts, [](const Attempt& attempt) {
        return attempt.outcome == Outcome::Throttled && attempt.status != 503;
    });
    std::optional<std::size_t> firstRefusal;
    for (std::size_t n = 1; n <= attempts.size() && !plainlyThrottled && !firstRefusal; ++n)
        firstRefusal = endsInUnavailable(attempts.first(n));

    std::vector<Observation> trace;
    for (std::size_t i = 0; i < attempts.size(); ++i) {
        if (attempts[i].delivery == Delivery::Unsent)
            continue;
        trace.push_back(observationOf(attempts[i]));
        if (attempts[i].status == 503 && firstRefusal && i >= *firstRefusal)
            trace.back().admission = Admission::Refused;
    }
    std::ranges::stable_sort(trace, {}, &Observation::sent);
    return trace;
}

Duration longestTravelIn(Trace trace)
{
    const auto slowestRefusal = latencyQuantile(trace, Admission::Refused, 1);
    const auto travel = travelInRefusals * slowestRefusal + travelAllowance;
    const bool slowWork = latencyQuantile(trace, Admission::Accepted, 0.5) > 2 * travel;
    return slowestRefusal > 0s && slowWork ? travel : forever;
}

std::vector<Streak> streaksOf(Trace trace)
{
    const auto trip = quickestTripIn(trace);
    const auto cameAfter = [&](const Observation& seen, const Observation& refusal) {
        return seen.sent >= std::min(refusal.ended, refusal.ended - trip + serverLag);
    };
    std::vector<Streak> streaks;
    for (std::size_t i = 0; i < trace.size(); ++i) {
        const bool open = !streaks.empty() && !streaks.back().recovery;
        if (trace[i].refused() && open)
            streaks.back().last = i;
        else if (trace[i].refused())
            streaks.push_back({i, i});
        else if (open && trace[i].accepted() && cameAfter(trace[i], trace[streaks.back().first]))
            streaks.back().recovery = i;
    }
    return streaks;
}

bool endsInRefusal(Trace trace)
{
    const auto streaks = streaksOf(trace);
    return !streaks.empty() && !streaks.back().recovery;
}

Duration longestWait(Trace trace)
{
    Duration longest{};
    for (const auto& streak : streaksOf(trace))
        longest = std::max(longest, trace[streak.recovery.value_or(streak.last)].ended -
                                        trace[streak.first].sent);
    return longest;
}

Duration longestStreak(Trace trace)
{
    Duration longest{};
    for (const auto& streak : streaksOf(trace))
        longest = std::max(longest, streak.length(trace));
    return longest;
}

Duration quickestRecovery(Trace trace, std::size_t Streak::*from)
{
    const auto travel = longestTravelIn(trace);
    const auto trip = quickestTripIn(trace);
    Duration quickest = forever;
    for (const auto& streak : streaksOf(trace)) {
        if (!streak.recovery)
            continue;
        const auto& accepted = trace[*streak.recovery];
        quickest = std::min(quickest, accepted.sent + std::min(accepted.latency(), travel) - trip -
                                          trace[streak.*from].sent);
    }
    return quickest;
}

Observation observationOf(const Attempt& attempt)
{
    Observation seen{.sent = attempt.sent -
                             std::clamp<Duration>(attempt.queued, 0s, latestNotedDeparture),
                     .ended = attempt.ended(),
                     .admission = Admission::Unknown};
    if (attempt.outcome == Outcome::Throttled) {
        seen.admission = Admission::Refused;
    } else if (attempt.outcome == Outcome::Success) {
        seen.admission = Admission::Accepted;
        if (attempt.quotaRemaining >= 0 && attempt.quotaRemaining <= maxCapacity)
            seen.remaining = static_cast<std::uint32_t>(attempt.quotaRemaining);
    }
    if (attempt.quotaRemaining == 0 && attempt.quotaLimit >= 1 &&
        attempt.quotaLimit <= maxCapacity && attempt.hint.orZero() > hintRounding)
        seen.reset = {static_cast<std::uint32_t>(attempt.quotaLimit), *attempt.hint - hintRounding};
    return seen;
}

} // namespace ratescope
