#pragma once

#include "core/pacing/learned/BelievedLimit.h"
#include "core/pacing/learned/History.h"

#include <utility>

namespace ratescope::learned {

/// After a second lock-out nothing more is risked: requests go evenly, at a rate that has been
/// shown to be safe whatever the limit's algorithm.
class LockOutGuard {
public:
    /// The least time between two requests.
    Duration gap() const { return gap_; }

    void handleRefusal() { refused_ = true; }

    /// `limit` is the one likeliest to have locked out twice; `burst` came before the first time.
    void handleSuccess(const BelievedLimit& limit, const History& history, double burst)
    {
        if (limit.lockedOutTwice < 0.5) {
            gap_ = 0s;
        } else if (std::exchange(refused_, false) || gap_ == 0s) {
            const double rate =
                std::clamp(history.provenRate(burst), leastOfBelieved / limit.gap, 1 / limit.gap);
            gap_ = std::max(scaled(gap_, slowdown), fromSeconds(margin / rate));
        }
    }

private:
    static constexpr double margin = 1.03;
    /// If it happens again all the same.
    static constexpr double slowdown = 1.1;
    /// Where next to nothing has been proven.
    static constexpr double leastOfBelieved = 0.1;

    Duration gap_{};
    bool refused_ = false;
};

} // namespace ratescope::learned
