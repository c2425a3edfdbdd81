#pragma once

#include "core/pacing/learned/BelievedLimit.h"

#include <span>

namespace ratescope::learned {

/// What refusals and time are worth to one job, under the limits that it is believed to meet.
class Stakes {
public:
    /// The binding limit comes first. `calls` is the size of the job, of which `done` are done.
    Stakes(std::span<const BelievedLimit> limits, double calls, double done)
        : limits_(limits), calls_(calls), left_(std::max(calls - done, 0.0))
    {
    }

    /// In seconds. A long job can afford more of both, so it grows with the root of the job's time.
    double priceOfRefusal() const { return priceInShortJob * std::sqrt(jobSeconds()); }

    /// How many times a second counts that is wasted under this limit. What is not found out now
    /// is wasted again in each later window. A wait behind a closed door is repeated less often.
    double foresight(const BelievedLimit& limit, bool closed) const
    {
        // Time that is lost to a limit which does not bind can mostly be made up.
        const double binding = limit.gap / limits_.front().gap;
        if (closed)
            return binding * foresightWhenClosed;
        const bool mayHideFasterLimit = limit.lockedOut > Outlook::possibleLockOut &&
                                        limit.lockedOutTwice < limit.lockedOut / 2;
        return binding * std::clamp(std::sqrt(left_ / limit.capacity), 1.0, mostForesight) *
               (mayHideFasterLimit ? gainBehindLockOut : 1);
    }

    /// Even a burst is spread a little, so that a surprise does not catch all of it.
    Duration spacing(double usualGap) const
    {
        double spacing = limits_.front().gap;
        for (const auto& limit : limits_)
            spacing = std::min(
                {spacing, spreadOfWindow * limit.gap, spreadOfJob * jobSeconds() / limit.capacity});
        return fromSeconds(std::max(spacing, usualGap / densestBurst));
    }

    /// Right after a refusal, odd guesses may see room again. One try after a pause that costs less
    /// than a refusal does away with several of them.
    Duration pauseAfterRefusal() const
    {
        return fromSeconds(std::min(priceOfRefusal(), longestPause * limits_.front().gap));
    }

private:
    /// Of a job that takes one second.
    static constexpr double priceInShortJob = 0.04;
    static constexpr double mostForesight = 3;
    static constexpr double foresightWhenClosed = 2;
    /// In calls' worth of the limit.
    static constexpr double longestPause = 3;
    /// A lock-out that is taken for a window slows the job several times over.
    static constexpr double gainBehindLockOut = 3;
    /// A burst may take this share of its limit's window, and of the job's time.
    static constexpr double spreadOfWindow = 0.5;
    static constexpr double spreadOfJob = 0.02;
    /// However wrong the beliefs, it is no more than so many times as fast as the job so far.
    static constexpr double densestBurst = 20;

    double jobSeconds() const { return calls_ * limits_.front().gap; }

    std::span<const BelievedLimit> limits_;
    double calls_;
    double left_;
};

} // namespace ratescope::learned
