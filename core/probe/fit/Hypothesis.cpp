#include "core/probe/fit/Hypothesis.h"

#include "core/algorithms/Description.h"

namespace ratescope {
namespace {

/// A witness fits each request by itself, so in a replay their errors can add up a little.
constexpr Duration replaySlack = 5ms;

/// Calls `advance(limiter, time)` before each request that it is charged, and at the end.
template <class Advance>
std::unique_ptr<Limiter> replay(const Hypothesis& hypothesis, Trace trace, Advance advance)
{
    const auto& [spec, clockOffset, spent, spentAt, weight, longestTravel, usedBefore,
                 resetByRefusal] = hypothesis;
    auto limiter = makeLimiter(spec, clockOffset);
    if (limitsConcurrency(spec.algorithm))
        return limiter;
    for (std::uint32_t i = 0; i < spent; ++i)
        limiter->admit(spentAt);
    Instant now = spentAt;
    for (const auto& seen : trace) {
        if (seen.refused() && resetByRefusal)
            limiter->handleLockOut(seen.ended);
        if (!seen.mayHaveBeenServed() && !spec.countsRefusals)
            continue;
        auto arrival = std::max(now, seen.sent);
        if (seen.accepted()) {
            const auto wait = limiter->state(arrival).retryIn;
            if (arrival + wait <= seen.sent + std::min(seen.latency(), longestTravel) + replaySlack)
                arrival += wait;
        }
        advance(*limiter, arrival);
        limiter->admit(now = arrival);
    }
    advance(*limiter, never);
    return limiter;
}

} // namespace

std::unique_ptr<Limiter> Hypothesis::after(Trace trace) const
{
    return replay(*this, trace, [](const Limiter&, Instant) {});
}

std::vector<std::pair<Instant, double>> Hypothesis::roomDuring(Trace trace, Instant end,
                                                               int points) const
{
    std::vector<std::pair<Instant, double>> room;
    Instant next = trace.front().sent;
    const auto step = std::max<Duration>((end - next) / points, 1us);
    replay(*this, trace, [&](const Limiter& limiter, Instant to) {
        for (; next <= std::min(to, end); next += step)
            room.emplace_back(next, limiter.remaining(next));
    });
    return room;
}

Hypothesis hypothesisAt(const Region& witness, double capacity, const Family& family,
                        const Evidence& evidence)
{
    Hypothesis made{.spec = {.algorithm = family.algorithm,
                             .capacity = static_cast<std::uint32_t>(capacity),
                             .alignment = family.alignment,
                             .countsRefusals = family.countsRefusals},
                    .spentAt = evidence.start,
                    .longestTravel = evidence.reading.longestTravel,
                    .usedBefore = family.partlySpent,
                    .resetByRefusal = evidence.reading.locksOut && endsWithLockOut(family)};
    if (hasRate(family.algorithm)) {
        made.spec.rate = {witness.gain.low / witness.period.low};
        if (family.stepped) {
            const auto step = made.spec.step.emplace(fromSeconds(witness.period.low));
            made.clockOffset =
                step - evidence.instantOf(witness.firstEnd.low).time_since_epoch() % step;
        }
    } else {
        const auto window = made.spec.window = fromSeconds(witness.period.low);
        const auto firstEnd =
            hasPhase(family) ? evidence.instantOf(witness.firstEnd.low) : evidence.start + window;
        made.clockOffset = window - firstEnd.time_since_epoch() % window;
        if (family.alignment == Alignment::FirstRequest)
            made.spentAt = std::min(firstEnd - window, evidence.start);
    }
    if (const auto earlierUse = descriptionOf(family.algorithm).earlierUse;
        earlierUse && family.partlySpent) {
        const auto use = earlierUse(made.spec, witness, evidence);
        made.spent = use.requests;
        made.spentAt -= use.before;
    }
    return made;
}

} // namespace ratescope
