#include "core/probe/Budget.h"

namespace ratescope {

ProbeBudget::ProbeBudget(const ProbeSettings& settings)
    : settings_(settings),
      inOnePeriod_(static_cast<std::size_t>(std::clamp(settings.maxRate.perSecond, 1.0, 1e6))),
      period_(fromSeconds(std::max(1.0, 1 / settings.maxRate.perSecond)) + 2ms), costs_(settings)
{
}

Instant ProbeBudget::nextAllowed(std::uint32_t inFlight) const
{
    return requestsLeft() == 0 || inFlight >= refusalsLeft() ? never : nextWithinRate(inFlight);
}

Instant ProbeBudget::nextWithinRate(std::uint32_t inFlight) const
{
    if (inFlight >= inOnePeriod_)
        return never;
    const auto places = inOnePeriod_ - inFlight;
    if (latestAnswers_.size() < places)
        return {};
    return latestAnswers_[latestAnswers_.size() - places] + period_;
}

void ProbeBudget::handleAnswer(Instant ended, bool refused)
{
    ++answers_;
    refusals_ += refused ? 1 : 0;
    latestAnswers_.push_back(latestAnswers_.empty() ? ended
                                                    : std::max(ended, latestAnswers_.back()));
    if (latestAnswers_.size() > inOnePeriod_)
        latestAnswers_.pop_front();
}

void ProbeBudget::handleCosts(const Attempt& attempt, const Demand& demand, const Signals& signals)
{
    costs_.handleAnswer(attempt, demand, signals);
}

std::uint32_t ProbeBudget::requestsLeft() const
{
    const auto most = std::min(settings_.maxRequests, answers_ + costs_.callsLeft());
    return most - std::min(requests_, most);
}

std::uint32_t ProbeBudget::refusalsLeft() const
{
    return settings_.maxRefusals - std::min(refusals_, settings_.maxRefusals);
}

} // namespace ratescope
