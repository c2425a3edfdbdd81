#pragma once

#include "core/base/Random.h"
#include "core/engine/Gates.h"
#include "core/engine/HeldCalls.h"
#include "core/engine/Spending.h"
#include "core/retry/Decision.h"
#include "core/retry/Traffic.h"

#include <queue>

namespace ratescope {

/// Runs the traffic's calls under a policy.
///
/// A pause stops the engine's own clock: waits, deadlines and the schedule all go on from where
/// they stood, so nothing bursts on resuming.
class Engine final : public Client {
public:
    /// `known` are the limits that its pacing may start from.
    Engine(const Traffic& traffic, Policy policy, Demands demands, const Random& random,
           Limits known = {});
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    std::optional<Send> pollSend(Instant now) override;
    Thought pollThought() override { return gates_.pollThought(); }
    std::vector<RunEvent> pollEvents() override;

    Attempt handleReply(const Send& send, const Reply& reply) override;
    /// Applies from the next decision. Waits already chosen stay as they are.
    void handleEdit(Instant now, const Traffic& traffic, const Policy& policy);
    void handleLimits(Instant now, const Limits& known) { gates_.handleLimits(now, known); }
    void handlePause(Instant now) override;
    void handleResume(Instant now) override;
    void handleStop(Instant now) override;

    Instant nextWake() const override;
    bool finished() const override;
    Progress progress() const override;

private:
    struct Call {
        CallState state;
        std::shared_ptr<const Demand> demand;
        std::uint32_t id = 0;
        std::uint16_t attempts = 0;
        Cause cause = Cause::Policy;
        /// On the engine's clock.
        Instant started;
        Instant firstSent;
    };

    struct Waiting {
        Instant due;
        std::uint32_t slot;

        auto operator<=>(const Waiting&) const = default;
    };

    Instant ownTime(Instant now) const { return pausedAt_.value_or(now) - timePaused_; }
    Instant runEnd() const { return policy_.runTime ? Instant{*policy_.runTime} : never; }
    /// On the engine's clock.
    Instant gatesOpen() const;
    Instant gatesOpenFor(const Demand& demand) const;
    TimeLeft timeLeft(const Call& call, Instant time) const;
    bool hasAttemptToSpare() const;
    bool hasRoomForCall() const;

    std::optional<Send> pollHeld(Instant time);
    std::optional<Send> pollRetry(Instant time);
    bool canStartCall(Instant time) const;
    std::optional<Send> startCall(Instant time);
    /// Nothing if a gate is shut to the call, which is then held.
    std::optional<Send> dispatch(std::uint32_t slot, Instant due, Instant time);
    /// Ends the call if so.
    bool missedDeadline(std::uint32_t slot, Instant time);
    Send send(std::uint32_t slot, Instant due, Instant time);
    void applyRunLimits(Decision& decision);
    void follow(const Decision& decision, std::uint32_t slot, Instant time);
    void endCall(std::uint32_t slot, Reason reason);
    /// Calls that were held from the start are not begun after the traffic's duration.
    void dropUnsent();
    void endRun(Reason reason);

    Policy policy_;
    Schedule schedule_;
    Demands demands_;
    Random random_;
    Gates gates_;
    Spending spending_;

    std::vector<Call> calls_;
    std::vector<std::uint32_t> freeSlots_;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
    HeldCalls held_{[this](const Demand& demand) { return gatesOpenFor(demand); }};
    std::uint32_t lastId_ = 0;
    /// Since when the concurrency limit has had room.
    Instant roomSince_;
    /// Attempts sent, plus those promised to waiting calls.
    std::uint64_t attemptsCommitted_ = 0;
    bool noMoreCalls_ = false;
    bool pastDuration_ = false;
    std::optional<Reason> endedBy_;

    std::optional<Instant> pausedAt_;
    Duration timePaused_{};
    bool sawEpochRetryAfter_ = false;
    Progress progress_;
    std::vector<RunEvent> events_;
};

} // namespace ratescope
