#pragma once

#include "core/pacing/learned/Mark.h"

namespace ratescope::learned {

/// Success tells a careful client nothing about room that it never tries. So now and then requests
/// go early until one is refused: often while that finds room, rarely once it does not.
class RaiseTests {
public:
    /// `believedGap` and `usualGap` are in seconds: between two calls by the belief, and as the job
    /// has gone so far.
    bool isDue(Instant now, double believedGap, double usualGap) const
    {
        // There is reason to think the pace too slow if it is far below what the job has achieved,
        // or has gone untested for many times the longest wait that the server has asked for.
        const auto untested = now - lastRefusal_;
        const bool lagging = (believedGap > lag * usualGap && untested > 1s) ||
                             (longestHint_ > 0s && untested > hintsUntested * longestHint_);
        return underWay_ || successes_ >= (lagging ? patience_ : interval_);
    }

    /// The time between two tests: as short as lets each be answered before the next goes.
    static Duration gapFor(double gap, Duration latency)
    {
        return fromSeconds(std::clamp(toSeconds(latency), gap / mostHaste, gap / leastHaste));
    }

    /// `daring` says that the request is expected to be refused.
    void handleTestSent(bool daring)
    {
        underWay_ = true;
        daringSent_ += daring ? 1 : 0;
    }

    /// Comes before a refusal that was not risked. After a calm, that is news of a changed or
    /// further limit, and what is then believed rests on little.
    void handleSurprise()
    {
        if (!underWay_ && successes_ >= shortest)
            interval_ = std::min(interval_, afterSurprise);
    }

    /// Comes before a refusal while no belief fits. The limit is likely shared, and nothing but a
    /// test shows that the others have left, so tests start afresh and become rare more slowly.
    void handleTurmoil()
    {
        interval_ = shortest;
        growth_ = growthAfterTurmoil;
    }

    void handleSuccess() { ++successes_; }

    /// `inFlight` are the other requests that are still out.
    void handleRefusal(Instant now, const Said& said, std::uint32_t inFlight)
    {
        lastRefusal_ = now;
        if (said.reopens)
            longestHint_ = std::max<Duration>({longestHint_, said.reopens->latest - now, 1s});
        if (daringSent_ > inFlight + fewestFinds) {
            interval_ = std::max(interval_ / 4, shortest);
            patience_ = leastPatience;
        } else if (underWay_) {
            if (successes_ < interval_)
                patience_ *= 2;
            else
                interval_ = static_cast<std::uint32_t>(interval_ * growth_);
            interval_ = std::min(interval_, longest);
            patience_ = std::min(patience_, interval_);
        }
        successes_ = daringSent_ = 0;
        underWay_ = false;
    }

private:
    /// Tests go between so many times as fast as the usual pace.
    static constexpr double leastHaste = 1.4;
    static constexpr double mostHaste = 4;
    static constexpr double growthAfterTurmoil = 1.2;
    static constexpr double lag = 3;
    static constexpr int hintsUntested = 6;
    // In successes.
    static constexpr std::uint32_t leastPatience = 3;
    static constexpr std::uint32_t shortest = 15;
    static constexpr std::uint32_t afterSurprise = 40;
    static constexpr std::uint32_t longest = 1000;
    /// The one that is refused, and one that may have passed on the margin alone.
    static constexpr std::uint32_t fewestFinds = 2;

    /// Both in successes since the last refusal.
    std::uint32_t interval_ = 120;
    std::uint32_t patience_ = leastPatience;
    /// Of the interval, after a test that finds nothing.
    double growth_ = 2;
    std::uint32_t successes_ = 0;
    std::uint32_t daringSent_ = 0;
    bool underWay_ = false;
    Instant lastRefusal_;
    Duration longestHint_{};
};

} // namespace ratescope::learned
