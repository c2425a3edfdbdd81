#include "core/pacing/learned/Threshold.h"

#include <algorithm>

namespace ratescope {
namespace {

constexpr double chanceOfContradiction = 0.004;
constexpr double chanceOfBadTiming = 0.3;
constexpr double fastestDrift = 0.2;
constexpr double driftKept = 0.99;
constexpr double sameUsage = 1e-6;

} // namespace

double Threshold::chanceOfRoom(double usage) const
{
    if (usage <= low_ + sameUsage)
        return 1;
    if (!high_)
        return reach_ / (reach_ + usage - low_);
    return usage >= *high_ ? 0 : (*high_ - usage) / (*high_ - low_);
}

double Threshold::unusedShare(double usage) const
{
    const double from = std::max(usage, low_);
    const double expected = high_ ? (from + *high_) / 2 : from + reach_;
    return (expected - usage) / (expected + 0.5);
}

double Threshold::sawRoom(double usage, double atBest)
{
    if (const double chance = chanceOfRoom(usage); chance > 0) {
        reach_ += std::max(usage - low_, 0.0);
        low_ = std::max(low_, usage);
        return std::max(chance, chanceOfContradiction);
    }
    if (chanceOfRoom(atBest) > 0)
        return chanceOfBadTiming;
    const double distance = atBest - high_.value_or(atBest);
    low_ = usage;
    high_.reset();
    reach_ = 2 + distance + usage / 8;
    return contradictedBy(distance);
}

double Threshold::sawNoRoom(double usage, double atBest)
{
    if (const double chance = 1 - chanceOfRoom(usage); chance > 0) {
        high_ = std::min(high_.value_or(usage), usage);
        return std::max(chance, chanceOfContradiction / (1 + usage));
    }
    const double distance = low_ - atBest;
    if (distance < 0) {
        if (low_ - usage < 1)
            low_ = std::max(usage + distance, 0.0);
        return chanceOfBadTiming;
    }
    // The upper end stays, as this may have been a fluke. A second refusal brings it down.
    high_ = high_.value_or(low_ + 1);
    low_ = std::max(usage - 1 - std::min(distance, usage / 4), 0.0);
    return contradictedBy(distance);
}

void Threshold::age()
{
    ++sinceContradiction_;
    if (drift_ == 0 || !high_)
        return;
    low_ = std::max(low_ - drift_, 0.0);
    *high_ += drift_;
    drift_ = drift_ > sameUsage ? drift_ * driftKept : 0;
}

double Threshold::contradictedBy(double distance)
{
    drift_ = std::clamp((distance + 1) / (sinceContradiction_ + 10), drift_, fastestDrift);
    sinceContradiction_ = 0;
    return chanceOfContradiction / (1 + distance);
}

} // namespace ratescope
