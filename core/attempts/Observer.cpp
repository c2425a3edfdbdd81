#include "core/attempts/Observer.h"

namespace ratescope {

void Observer::observe(Attempt& attempt, const Send& send, const Reply& reply,
                       std::string_view refusedBy)
{
    const auto& signals = reply.signals;
    if (attempt.outcome == Outcome::Throttled) {
        if (!refusedBy.empty() || !signals.refusedBy.empty())
            keeper_.setRefusedBy(attempt, refusedBy.empty() ? signals.refusedBy : refusedBy);
    } else if (spendsCosts(attempt.outcome, reply)) {
        // What the response states replaces what was expected.
        for (const auto* costs : {&demandOf(send).costs, &signals.costs}) {
            for (const auto& cost : *costs)
                keeper_.setCost(attempt, cost);
        }
    }
    if (tracesQuotas_) {
        for (const auto& quota : signals.quotas)
            trace(quota, reply.ended);
    }
}

void Observer::trace(const Quota& quota, Instant now)
{
    if (!quota.remaining)
        return;
    double size = quota.limit.value_or(0);
    if (size <= 0 && (mostRemaining_.size() < maxQuotas || mostRemaining_.contains(quota.name))) {
        auto& most = mostRemaining_[quota.name];
        size = most = std::max({most, *quota.remaining, 1.0});
    }
    if (size > 0)
        quotas_.show(now, quota.name, *quota.remaining / size);
}

void Observer::complete(RunBatch& batch, bool isLast)
{
    batch.names = keeper_.names();
    quotas_.moveEventsTo(batch.events, isLast);
}

} // namespace ratescope
