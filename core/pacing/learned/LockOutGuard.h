#pragma once

#include "core/pacing/learned/BelievedLimit.h"
#include "core/pacing/learned/History.h"
#include "core/pacing/learned/LockOut.h"

#include <utility>

namespace ratescope::learned {

/// A limit that seems to lock out is not tested for a raise. After a second lock-out nothing more
/// is risked: requests go evenly, at a rate that is proven safe whatever the limit's algorithm.
///
/// A raised or shared limit can pass for one that locks out. So this does not begin after many
/// long stops, and it ends with a short one.
class LockOutGuard {
public:
    bool forbidsTests() const { return forbidsTests_; }
    /// The least time between two requests.
    Duration gap() const { return gap_; }

    /// A second lock-out that is simply sat out proves nothing, and the guard that follows is never
    /// lifted. So one try comes early in it.
    Instant whenToTry(Instant planned, const BelievedLimit& limit) const
    {
        if (isProven_ || stoppedAt_ >= planned || limit.lockedOutTwice < likely)
            return planned;
        return std::min(
            planned, stoppedAt_ + std::max((planned - stoppedAt_) / partsOfLockOut, soonestProof));
    }

    void handleRefusal(Instant sent)
    {
        stoppedAt_ = std::min(stoppedAt_, sent);
        isProven_ |= longStops_ > 0 && sent - stoppedAt_ >= soonestProof;
    }

    /// `limit` is the one likeliest to lock out; `burst` calls came before the first refusal.
    void handleSuccess(Instant sent, const BelievedLimit& limit, const History& history,
                       double burst)
    {
        if (sent > stoppedAt_) {
            const bool isLong =
                sent - std::exchange(stoppedAt_, never) >= LockOut::shortestConsidered;
            longStops_ += isLong ? 1 : 0;
            gap_ = isLong ? scaled(gap_, slowdown) : 0s;
            lastStopWasLong_ = isLong;
        }
        const bool plausible = gap_ > 0s || (lastStopWasLong_ && longStops_ <= mostLongStops);
        forbidsTests_ = plausible && limit.lockedOut > likely;
        if (!plausible || limit.lockedOutTwice < likely) {
            gap_ = 0s;
        } else if (gap_ == 0s) {
            // A pace that was kept up with the lock-outs included needs no proof.
            const double proven = std::min(history.provenRate(burst), 1 / limit.gap);
            gap_ = fromSeconds(margin / std::max(proven, history.achievedRate()));
        }
    }

private:
    static constexpr double likely = 0.5;
    static constexpr int mostLongStops = 4;
    /// The try comes after one of so many parts, and after any refusal of an ordinary limit has
    /// worn off.
    static constexpr int partsOfLockOut = 4;
    static constexpr Duration soonestProof = 1200ms;
    static constexpr double margin = 1.03;
    /// If it happens again all the same.
    static constexpr double slowdown = 1.1;

    Duration gap_{};
    Instant stoppedAt_ = never;
    int longStops_ = 0;
    bool lastStopWasLong_ = false;
    bool forbidsTests_ = false;
    bool isProven_ = false;
};

} // namespace ratescope::learned
