#include "core/pacing/learned/SteadyPace.h"

namespace ratescope::learned {
namespace {

/// As shares of the base rate: where a cycle begins, and what it adds in its planned time.
/// Beyond that it speeds up ever faster, since someone may have left.
constexpr double firstShare = 0.9;
constexpr double growthInCycle = 0.2;
/// In natural logarithms.
constexpr double growthBeyondCycle = 2;
constexpr double mostGrowth = 7;
/// In calls. The first cycle is quick, as its rate is only a guess.
constexpr double firstCycle = 10;
constexpr double shortestCycle = 25;
constexpr double longestCycle = 50;
/// Cycles grow longer while they achieve the same rate, within this share.
constexpr double sameRate = 0.06;
constexpr double cycleGrowth = 1.5;
constexpr double fewestMeasured = 8;
constexpr double mostOverMeasured = 1.15;
/// Refusals that come whatever the rate must not drive it ever lower, so it is drawn back toward
/// the best of late by this power of the ratio. That best fades by a share in each cycle.
constexpr double pullOfBest = 0.3;
constexpr double fadingOfBest = 0.1;
/// Behind a closed door, each wait adds this share of the time so far.
constexpr double waitGrowth = 0.6;

} // namespace

SteadyPace::SteadyPace(Instant now, double rate)
    : base_(rate), lastAchieved_(rate), cycleCalls_(shortestCycle), cycleTime_(firstCycle / rate),
      reopenedAt_(now), countingSince_(now)
{
}

double SteadyPace::rateAt(Instant at) const
{
    const double cycles = std::max(toSeconds(at - reopenedAt_), 0.0) / cycleTime_;
    const double beyond = std::max(cycles - 1, 0.0);
    return base_ * (firstShare + growthInCycle * cycles) *
           std::exp(std::min(growthBeyondCycle * beyond * beyond, mostGrowth));
}

Instant SteadyPace::nextAfter(Instant lastSend) const
{
    const auto gap = fromSeconds(1 / rateAt(closedSince_.value_or(lastSend)));
    if (!closedSince_)
        return lastSend + gap;
    return std::max(promised_, lastSend + gap + scaled(lastSend - *closedSince_, waitGrowth));
}

void SteadyPace::handleReply(Instant sent, const Said& said)
{
    if (said.refused()) {
        closedSince_ = closedSince_.value_or(sent);
        if (said.reopens)
            promised_ =
                said.reopens->earliest + (said.reopens->latest - said.reopens->earliest) / 2;
        return;
    }
    if (closedSince_ && sent > *closedSince_)
        reopen(sent);
    ++accepted_;
}

void SteadyPace::reopen(Instant at)
{
    const double refusedAt = rateAt(std::exchange(closedSince_, std::nullopt).value_or(at));
    const double seconds = toSeconds(at - countingSince_);
    reopenedAt_ = at;
    if (accepted_ < fewestMeasured)
        return;
    const double achieved = std::exchange(accepted_, 0) / seconds;
    best_ = std::max(achieved, std::lerp(best_, achieved, fadingOfBest));
    base_ = std::min(std::sqrt(achieved * refusedAt), mostOverMeasured * achieved) *
            std::pow(best_ / achieved, pullOfBest);
    const bool repeats = std::abs(achieved / std::exchange(lastAchieved_, achieved) - 1) < sameRate;
    cycleCalls_ = std::clamp(repeats ? cycleCalls_ * cycleGrowth : cycleCalls_ / cycleGrowth,
                             shortestCycle, longestCycle);
    cycleTime_ = cycleCalls_ / base_;
    countingSince_ = at;
}

} // namespace ratescope::learned
