#include "core/probe/Budget.h"

namespace ratescope {

ProbeBudget::ProbeBudget(const ProbeSettings& settings, std::uint32_t copies)
    : settings_(settings), copies_(copies),
      inOnePeriod_(static_cast<std::size_t>(std::clamp(settings.maxRate.perSecond, 1.0, 1e6))),
      period_(fromSeconds(std::max(1.0, 1 / settings.maxRate.perSecond)) + 2ms)
{
}

Instant ProbeBudget::nextAllowed(std::uint32_t inFlight) const
{
    return requestsLeft() <= inFlight * copies_ || inFlight >= refusalsLeft()
               ? never
               : nextWithinRate(inFlight);
}

/// A budget too small for a request and all its copies still allows that one request.
std::size_t ProbeBudget::placesBeside(std::uint32_t inFlight) const
{
    const std::size_t held = inFlight * (1 + copies_) + copies_;
    return held < inOnePeriod_ ? inOnePeriod_ - held : inFlight == 0 ? 1 : 0;
}

Instant ProbeBudget::nextWithinRate(std::uint32_t inFlight) const
{
    const auto places = placesBeside(inFlight);
    if (places == 0)
        return never;
    if (latestAnswers_.size() < places)
        return {};
    return latestAnswers_[latestAnswers_.size() - places] + period_;
}

void ProbeBudget::handleAnswer(Instant ended, bool refused)
{
    refusals_ += refused ? 1 : 0;
    latestAnswers_.push_back(latestAnswers_.empty() ? ended
                                                    : std::max(ended, latestAnswers_.back()));
    if (latestAnswers_.size() > inOnePeriod_)
        latestAnswers_.pop_front();
}

std::uint32_t ProbeBudget::requestsLeft() const
{
    const auto left = settings_.maxRequests - std::min(requests_ + copies_, settings_.maxRequests);
    return requests_ == 0 ? std::max(left, 1U) : left;
}

std::uint32_t ProbeBudget::refusalsLeft() const
{
    return settings_.maxRefusals - std::min(refusals_, settings_.maxRefusals);
}

} // namespace ratescope
