#include "core/probe/plan/PlanRunner.h"

namespace ratescope {
namespace {

/// A ramp's nth request waits for an answer no longer than this time, divided by this power of n.
/// That reaches 200 a second within 200 requests, yet little is in flight at an earlier refusal.
constexpr Duration rampGap = 250ms;
constexpr double rampPower = 0.75;
/// A pace that has fallen behind makes up for it by gaps this much shorter, and never by a burst.
constexpr double catchingUp = 0.75;

} // namespace

void PlanRunner::start(Round round)
{
    plan_ = std::move(round.plan);
    leeway_ = std::move(round.conditions.leeway);
    endsAtRefusal_ = round.conditions.lockOut > 0s;
    current_ = sentInStep_ = answeredInStep_ = 0;
}

void PlanRunner::nextStep()
{
    ++current_;
    sentInStep_ = answeredInStep_ = 0;
}

Instant PlanRunner::nextDue() const
{
    const auto places = leeway_.mostInFlight();
    if (!hasMoreToSend() || inFlight_ >= places.value_or(countless))
        return never;
    return std::max(
        {dueByPlan(), leeway_.opensAt(), places ? lastAnswered_ + serverLag : Instant{}});
}

Instant PlanRunner::dueByPlan() const
{
    const auto& step = plan_[current_];
    if (sentInStep_ == 0)
        return std::max(step.at, lastSent_);
    if (step.kind == ProbeStep::Kind::Paced)
        return std::max(firstSent_ + sentInStep_ * step.patience,
                        lastSent_ + scaled(step.patience, catchingUp));
    const auto unanswered = sentInStep_ - answeredInStep_;
    if (unanswered == 0)
        return lastAnswered_;
    if (sentInStep_ == step.enough)
        return never;
    if (step.kind != ProbeStep::Kind::Ramp)
        return lastSent_ + step.patience;
    // Whatever is in flight at the first refusal is refused too, so it stays a share of the whole.
    if (answeredInStep_ == 0 || unanswered > 1 + sentInStep_ / 2)
        return never;
    return lastSent_ + scaled(rampGap, std::pow(sentInStep_ + 2, -rampPower));
}

std::size_t PlanRunner::handleSent(Instant now)
{
    // Polls that are overdue together would all ask the same thing.
    while (plan_[current_].kind == ProbeStep::Kind::Poll && current_ + 1 < plan_.size() &&
           plan_[current_ + 1].kind == ProbeStep::Kind::Poll && plan_[current_ + 1].at <= now)
        nextStep();
    const auto step = current_;
    ++inFlight_;
    leeway_.handleSent(lastSent_ = now);
    if (sentInStep_ == 0)
        firstSent_ = now;
    if (++sentInStep_ >= plan_[step].count || now - firstSent_ >= plan_[step].length)
        nextStep();
    return step;
}

void PlanRunner::handleAnswer(std::size_t step, const Observation& seen)
{
    --inFlight_;
    lastAnswered_ = seen.ended;
    const auto isPoll = [&](std::size_t i) { return plan_[i].kind == ProbeStep::Kind::Poll; };
    while (isPoll(step) && seen.accepted() && hasMoreToSend() && isPoll(current_))
        nextStep();
    if (!isPoll(step) && seen.refused() && endsAtRefusal_)
        abandon();
    if (step != current_)
        return;
    ++answeredInStep_;
    if (seen.refused())
        nextStep();
}

} // namespace ratescope
