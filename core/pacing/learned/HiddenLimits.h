#pragma once

#include "core/pacing/learned/Learner.h"
#include "core/pacing/learned/LockOutGuard.h"
#include "core/pacing/learned/LongestWait.h"
#include "core/pacing/learned/RaiseTests.h"
#include "core/pacing/learned/Stakes.h"
#include "core/pacing/learned/SteadyPace.h"

namespace ratescope::learned {

/// Paces by the limits that only refusals reveal.
class HiddenLimits {
public:
    struct Plan {
        Instant at;
        double risk = 0;
        /// What will be left of each limit's credit.
        std::array<double, Learner::mostLimits> credits{};
        /// It goes early on purpose, to find a raised limit.
        bool isTest = false;
        /// No reply that the beliefs expect would change it.
        bool stands = true;
    };

    /// `calls` is the size of the job.
    explicit HiddenLimits(double calls) : calls_(calls), learner_(calls, std::nullopt) {}

    const Learner& learner() const { return learner_; }
    /// Calls a second, once there is a belief.
    std::optional<double> rate() const;
    bool needsRefit() const { return firstBurst_ && !steady_ && learner_.needsRefit(); }
    /// `closed` says that this request was last refused.
    Plan planFor(const Load& load, const Timing& timing, bool closed) const;

    Thought startRefit(const Timing& timing) { return learner_.startRefit(timing); }
    void handleSend(Instant now, std::uint32_t slot, const Load& load, const Timing& timing,
                    const Plan& plan);
    void handleReply(std::uint32_t slot, const Load& load, const Reply& reply, const Said& said,
                     const Timing& timing);

private:
    /// Seconds between two calls, as the job has gone so far.
    double usualGap() const;
    Duration leastGap(const Stakes& stakes, const Timing& timing, bool closed) const;
    BelievedLimit likeliestToLockOut() const;
    bool isBrief(const Timing& timing) const;
    bool wantsTest(const Timing& timing) const;
    void handleSuccess(const Reply& reply);

    double calls_;
    Learner learner_;
    /// The successes before a limit was first met.
    std::optional<double> firstBurst_;
    std::array<double, Learner::mostLimits> credits_{};
    /// The slot of a risky request in flight. No other is risked meanwhile.
    std::optional<std::uint32_t> gamble_;
    RaiseTests tests_;
    LongestWait longestWait_;
    LockOutGuard guard_;
    Instant firstSend_;
    Instant lastSend_;

    /// Takes over while the beliefs keep failing, for twice as many calls each time.
    std::optional<SteadyPace> steady_;
    std::uint64_t steadyFor_ = 0;
    std::uint64_t steadyUntil_ = 0;
};

} // namespace ratescope::learned
