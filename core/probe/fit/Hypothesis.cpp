#include "core/probe/fit/Hypothesis.h"

#include "core/limiter/SlidingCounter.h"
#include "core/probe/fit/Loads.h"

namespace ratescope {

std::unique_ptr<Limiter> Hypothesis::after(Trace trace) const
{
    auto limiter = spec.algorithm == Algorithm::SlidingCounter
                       ? std::make_unique<SlidingCounter>(spec, clockOffset, spec.alignment)
                       : makeLimiter(spec, clockOffset);
    if (spec.algorithm == Algorithm::Concurrency)
        return limiter;
    for (std::uint32_t i = 0; i < spent; ++i)
        limiter->admit(spentAt);
    Instant now = spentAt;
    for (const auto& seen : trace) {
        if (seen.refused() && !spec.countsRefusals)
            continue;
        now = std::max(now, seen.sent);
        if (seen.accepted()) {
            const auto wait = limiter->state(now).retryIn;
            if (now + wait <= seen.ended + 5ms)
                now += wait;
        }
        limiter->admit(now);
    }
    return limiter;
}

Hypothesis hypothesisAt(const Region& witness, double capacity, const Family& family,
                        const Evidence& evidence)
{
    Hypothesis made{.spec = {.algorithm = family.algorithm,
                             .capacity = static_cast<std::uint32_t>(capacity),
                             .alignment = family.alignment,
                             .countsRefusals = family.countsRefusals},
                    .spentAt = evidence.start};
    if (hasRate(family.algorithm)) {
        made.spec.rate = {1 / witness.period.low};
    } else {
        const auto window = made.spec.window = fromSeconds(witness.period.low);
        const auto firstEnd =
            hasPhase(family) ? evidence.instantOf(witness.firstEnd.low) : evidence.start + window;
        made.clockOffset = window - firstEnd.time_since_epoch() % window;
        if (family.alignment == Alignment::FirstRequest)
            made.spentAt = std::min(firstEnd - window, evidence.start);
    }
    if (!family.partlySpent)
        return made;
    if (family.algorithm == Algorithm::SlidingCounter) {
        made.spent = static_cast<std::uint32_t>(witness.spent.low);
        return made;
    }
    if (hasRate(family.algorithm)) {
        // Emptied just long enough ago to begin with the tokens that the trace needs.
        const double tokens =
            fewestStartingTokens(evidence.ledger(family.countsRefusals), made.spec.rate.perSecond);
        made.spent = made.spec.capacity;
        made.spentAt -= fromSeconds(tokens * witness.period.low + evidence.blur / 2);
        return made;
    }
    // Earlier use is the room that a fresh limiter would have had when the server had none.
    const auto& first = evidence.withoutRefusals.ceilings.front();
    if (first.arrival.low < witness.firstEnd.low)
        made.spent =
            static_cast<std::uint32_t>(std::max(capacity - first.charged - first.spare, 0.0));
    return made;
}

Duration refillTime(const LimiterSpec& spec)
{
    const auto rate = sustainedRate(spec);
    return rate ? fromSeconds(spec.capacity / rate->perSecond) : 0s;
}

} // namespace ratescope
