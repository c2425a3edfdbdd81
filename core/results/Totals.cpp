#include "core/results/Totals.h"

namespace ratescope {

void Totals::add(const Attempt& attempt)
{
    ++attempts;
    ++outcomes_[static_cast<std::size_t>(attempt.outcome)];
    ++deliveries_[static_cast<std::size_t>(attempt.delivery)];
    addDecision(attempt);
    ++statuses[attempt.status];
    if (attempt.cause == Cause::Policy)
        ++(attempt.number > 1 ? retries : calls);
    if (attempt.outcome == Outcome::Throttled)
        addRefusal(attempt);
    for (std::size_t place = 0; place < maxCostUnits; ++place)
        costs[place] += attempt.costs[place];
    lastEnd = std::max(lastEnd, attempt.ended());
    queued.add(attempt.queued);
    if (attempt.delivery == Delivery::Answered)
        latency.add(attempt.latency);
    if (attempt.reason == Reason::Succeeded)
        callTime.add(attempt.callTime);
    if (attempt.delivery != Delivery::Unsent && attempt.sent < firstRefusalSent_)
        trackFirstRefusal(attempt);
}

void Totals::settle(const Attempt& attempt)
{
    --reasons_[static_cast<std::size_t>(Reason::Undecided)];
    addDecision(attempt);
}

void Totals::addDecision(const Attempt& attempt)
{
    ++reasons_[static_cast<std::size_t>(attempt.reason)];
    waited = std::min(waited + attempt.wait.orZero(), forever);
}

void Totals::addRefusal(const Attempt& attempt)
{
    refusalsWithoutHint += attempt.hint ? 0 : 1;
    if (attempt.refusedBy >= refusalsByLimit.size())
        refusalsByLimit.resize(attempt.refusedBy + 1U);
    ++refusalsByLimit[attempt.refusedBy];
}

void Totals::trackFirstRefusal(const Attempt& attempt)
{
    if (attempt.outcome == Outcome::Throttled) {
        firstRefusalSent_ = attempt.sent;
        sentBeforeRefusal_ -=
            std::erase_if(recentSends_, [&](Instant sent) { return sent > attempt.sent; });
        return;
    }
    constexpr std::size_t mostOvertaking = 65'536;
    ++sentBeforeRefusal_;
    recentSends_.push_back(attempt.sent);
    if (recentSends_.size() > mostOvertaking)
        recentSends_.pop_front();
}

double Totals::throttledShare() const
{
    return attempts == 0
               ? 0
               : static_cast<double>(count(Outcome::Throttled)) / static_cast<double>(attempts);
}

std::optional<std::uint64_t> Totals::firstRefusal() const
{
    return firstRefusalSent_ == never ? std::nullopt : std::optional(sentBeforeRefusal_ + 1);
}

} // namespace ratescope
