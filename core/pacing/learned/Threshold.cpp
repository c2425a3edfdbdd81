#include "core/pacing/learned/Threshold.h"

#include <cmath>
#include <utility>

namespace ratescope::learned {
namespace {

/// Until a refusal, the capacity may be this many times what has been accepted.
constexpr double openRange = 1e4;
/// Limits seldom change, but one that has is likely shared, and does so all the time.
constexpr double chanceOfFirstChange = 3e-4;
constexpr double chanceOfLaterChange = 0.01;
/// In requests for each request. It fades, so that a limit that changed once settles again.
constexpr double fastestDrift = 0.2;
constexpr double driftKept = 0.99;
constexpr double slowestDrift = 1e-4;
/// A limit that has moved is taken to have moved up to this share further than was seen.
constexpr double overshoot = 0.25;

} // namespace

double Threshold::width() const
{
    return std::log(high_ / low_);
}

double Threshold::quantile(double chance) const
{
    return low_ * std::pow(high_ / low_, chance);
}

double Threshold::chanceOfRoom(double need) const
{
    if (surelyHolds(need))
        return 1;
    return cannotHold(need) ? 0 : std::log(high_ / need) / width();
}

void Threshold::handleRequest(double amount)
{
    amount_ = amount;
    ++sinceContradiction_;
    if (high_ == 0) {
        low_ = amount;
        high_ = amount * openRange;
    }
    if (drift_ < slowestDrift)
        return;
    low_ = std::max(low_ - drift_ * amount, std::min(low_, amount));
    high_ += drift_ * amount;
    drift_ *= driftKept;
}

double Threshold::sawRoom(double need)
{
    if (surelyHolds(need))
        return 1;
    if (!cannotHold(need)) {
        const double chance = chanceOfRoom(need);
        low_ = need;
        return std::max(chance, chanceOfChange(0));
    }
    const double distance = (need - high_) / amount_;
    const double before = width();
    low_ = need;
    if (excuse_ > chanceOfChange(distance) * before) {
        high_ = need * openRange;
        return std::exchange(excuse_, 1) * width() / before;
    }
    high_ = need * (1 + overshoot) + (distance + 3) * amount_;
    return contradictedBy(distance);
}

double Threshold::sawNoRoom(double need, double excuse)
{
    if (!surelyHolds(need)) {
        const double chance = 1 - chanceOfRoom(need);
        high_ = std::min(high_, need);
        excuse_ *= excuse;
        return std::max(chance, chanceOfChange(0) / 10);
    }
    const double distance = (low_ - need) / amount_;
    if (excuse > chanceOfChange(distance))
        return excuse;
    // The upper end stays, as this may have been a fluke. A second refusal brings it down.
    high_ = std::min(high_, low_ * (1 + overshoot) + amount_);
    low_ =
        std::max(need - amount_ - std::min(low_ - need, overshoot * need), std::min(low_, amount_));
    excuse_ = 0;
    return contradictedBy(distance);
}

double Threshold::chanceOfChange(double distance) const
{
    return (contradictions_ == 0 ? chanceOfFirstChange : chanceOfLaterChange) / (1 + distance);
}

double Threshold::contradictedBy(double distance)
{
    // Two in quick succession are no measure of speed.
    constexpr int shortestRun = 10;
    const double likelihood = chanceOfChange(distance);
    drift_ = std::clamp((distance + 1) / (sinceContradiction_ + shortestRun), drift_, fastestDrift);
    sinceContradiction_ = 0;
    ++contradictions_;
    return likelihood;
}

} // namespace ratescope::learned
