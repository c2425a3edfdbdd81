#include "core/probe/stages/VolleyStage.h"

namespace ratescope {

void VolleyStage::send(Instant at, std::size_t count, const std::shared_ptr<const Demand>& demand)
{
    isAbandoned_ = false;
    volley_.insert(volley_.end(), count, {at, demand});
}

std::shared_ptr<const Demand> VolleyStage::handleSent(Instant /*now*/, std::uint32_t /*call*/,
                                                      const ProbeBudget& /*budget*/)
{
    ++inFlight_;
    auto demand = std::move(volley_.front().demand);
    volley_.pop_front();
    return demand;
}

void VolleyStage::handleReply(const Attempt& attempt, const Reply& /*reply*/)
{
    answered_.push_back(attempt);
    if (--inFlight_ > 0 || !volley_.empty())
        return;
    const bool wasAbandoned = isAbandoned_;
    handleVolley(std::exchange(answered_, {}));
    if (wasAbandoned)
        abandonRound();
}

void VolleyStage::abandonRound()
{
    volley_.clear();
    isAbandoned_ = true;
    if (inFlight_ == 0)
        answered_.clear();
}

std::size_t countOf(std::span<const Attempt> attempts, Outcome outcome)
{
    return static_cast<std::size_t>(std::ranges::count(attempts, outcome, &Attempt::outcome));
}

} // namespace ratescope
