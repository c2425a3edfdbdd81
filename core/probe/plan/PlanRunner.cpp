#include "core/probe/plan/PlanRunner.h"

namespace ratescope {

void PlanRunner::start(ProbePlan plan)
{
    plan_ = std::move(plan);
    current_ = std::numeric_limits<std::size_t>::max();
    nextStep();
}

void PlanRunner::nextStep()
{
    ++current_;
    sentInStep_ = answeredInStep_ = 0;
    remaining_.reset();
    acceptedOnEmpty_ = 0;
}

Instant PlanRunner::nextDue() const
{
    if (!hasMoreToSend())
        return never;
    const auto& step = plan_[current_];
    if (sentInStep_ == 0)
        return std::max(step.at, lastSent_);
    if (step.kind == ProbeStep::Kind::Paced)
        return firstSent_ + sentInStep_ * step.patience;
    const auto unanswered = sentInStep_ - answeredInStep_;
    if (unanswered == 0)
        return lastAnswered_;

    const bool awaitsFirst =
        step.kind == ProbeStep::Kind::Ramp || step.kind == ProbeStep::Kind::CarefulBurst;
    const bool nearlyOut = heedsRemaining_ && remaining_ && unanswered >= *remaining_;
    if ((awaitsFirst && answeredInStep_ == 0) || (nearlyOut && acceptedOnEmpty_ < 4))
        return never;
    if (step.kind != ProbeStep::Kind::Ramp)
        return lastSent_ + step.patience;
    // Whatever is in flight at the first refusal is refused too, so it stays a share of the whole.
    return unanswered > 1 + sentInStep_ / 2 ? never
                                            : lastSent_ + Duration(250ms) / (sentInStep_ + 2);
}

std::size_t PlanRunner::handleSent(Instant now)
{
    // Polls that are overdue together would all ask the same thing.
    while (plan_[current_].kind == ProbeStep::Kind::Poll && current_ + 1 < plan_.size() &&
           plan_[current_ + 1].at <= now)
        nextStep();
    const auto step = current_;
    ++inFlight_;
    lastSent_ = now;
    if (sentInStep_ == 0)
        firstSent_ = now;
    if (++sentInStep_ >= plan_[step].count)
        nextStep();
    return step;
}

void PlanRunner::handleAnswer(std::size_t step, const Observation& seen)
{
    --inFlight_;
    lastAnswered_ = seen.ended;
    if (plan_[step].kind == ProbeStep::Kind::Poll && seen.accepted())
        abandon();
    if (step != current_)
        return;
    ++answeredInStep_;
    // Answers overtake each other, so a larger figure counts only when it is the latest for sure.
    if (seen.remaining && (!remaining_ || *seen.remaining < *remaining_ || inFlight_ == 0 ||
                           *seen.remaining > *remaining_ + inFlight_))
        remaining_ = seen.remaining;
    const bool empty = seen.remaining == 0U;
    acceptedOnEmpty_ += empty ? 1 : 0;
    if (seen.refused() || (empty && plan_[step].kind == ProbeStep::Kind::CarefulBurst))
        nextStep();
}

} // namespace ratescope
