#pragma once

#include "core/probe/ProbeResult.h"
#include "core/probe/Stage.h"

namespace ratescope {

/// Finds an API's limits by running its stages in turn, within the budgets and until a danger.
class Prober final : public Client {
public:
    /// Told what is known after each round, on the sending thread.
    using Listener = std::function<void(const ProbeResult&)>;

    Prober(ProbeBudget budget, Duration timeout, Stages stages, Listener listener = {});

    std::optional<Send> pollSend(Instant now) override;
    Thought pollThought() override { return std::exchange(thought_, {}); }
    std::vector<RunEvent> pollEvents() override { return std::exchange(events_, {}); }

    Attempt handleReply(const Send& send, const Reply& reply) override;
    /// The time budget runs on through a pause.
    void handlePause(Instant now) override;
    void handleResume(Instant now) override;
    void handleStop(Instant now) override;

    Instant nextWake() const override;
    bool finished() const override { return finished_; }
    Progress progress() const override { return progress_; }

    const ProbeResult& result() const { return result_; }

private:
    bool hasMoreToSend() const;
    Instant nextDue() const;
    Send send(Instant now);
    void classify(Attempt& attempt);
    void watch(const Attempt& attempt);
    void end(ProbeEnding ending, std::optional<Attempt> culprit = {});
    void moveOn(Instant now);
    void abandonRound();
    void think(Instant now);

    Duration timeout_;
    Listener listener_;
    ProbeBudget budget_;
    /// The first is under way.
    Stages stages_;
    ProbeFindings findings_;
    bool inRound_ = false;

    std::vector<Attempt> attempts_;
    std::uint32_t inFlight_ = 0;
    std::vector<std::uint32_t> freeSlots_;
    Duration quickest_ = forever;
    bool anyAccepted_ = false;
    bool plainlyThrottled_ = false;
    bool refusesWith503_ = false;
    /// The latest refusal that carried a hint, and until when a long one is being waited out.
    std::optional<Attempt> hinted_;
    Instant heldUntil_;
    /// Whether each refusal with a hint had Retry-After. Unset before the first.
    std::optional<bool> hintsInRetryAfter_;

    Thought thought_;
    bool thinking_ = false;
    Duration thinkingTime_{};
    bool paused_ = false;
    ProbeEnding ending_ = ProbeEnding::Running;
    std::optional<Attempt> culprit_;
    bool finished_ = false;

    ProbeResult result_;
    Progress progress_;
    std::vector<RunEvent> events_;
};

} // namespace ratescope
