#pragma once

#include "core/attempts/Client.h"
#include "core/probe/Budget.h"
#include "core/probe/ProbeFindings.h"

namespace ratescope {

/// Where a probe stands between two rounds.
struct Situation {
    /// Of all stages, in the order of their replies.
    std::vector<Attempt> attempts;
    ProbeBudget budget;
    /// The earliest that the next round can begin.
    Instant start;
    /// When the wait ends that the server last asked for.
    std::optional<Instant> hintEnd;
    /// A budget, a danger or the user has ended the probe, so no round will follow.
    bool isOver = false;
};

/// One part of a probe. It sends in rounds and thinks between them. The Prober keeps it within the
/// budgets, which may delay any request, and stops it at a danger.
class Stage {
public:
    virtual ~Stage() = default;

    /// Adds what the stage has learnt to the findings, prepares the next round, and says whether
    /// there is one. Called before the first round and after each, with nothing in flight. It may
    /// take its time: it runs off the sending thread, and nothing else is called meanwhile.
    virtual bool review(const Situation& situation, ProbeFindings& findings) = 0;

    /// The round ends when this is false and every reply is in.
    virtual bool hasMoreToSend() const = 0;
    /// `never` while it waits for a reply, and when the round has no more to send.
    virtual Instant nextDue(const ProbeBudget& budget) const = 0;
    /// Says which request this call makes; null stands for the profile's first.
    virtual std::shared_ptr<const Demand> handleSent(Instant now, std::uint32_t call,
                                                     const ProbeBudget& budget) = 0;
    virtual void handleReply(const Attempt& attempt, const Reply& reply) = 0;
    /// Nothing more of this round is to be sent: after a pause or a long hint, or at the end.
    virtual void abandonRound() = 0;
    /// False for a stage that tests whether a hint is true.
    virtual bool waitsOutLongHints() const { return true; }
};

using Stages = std::vector<std::shared_ptr<Stage>>;

} // namespace ratescope
