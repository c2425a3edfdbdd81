#pragma once

#include "core/probe/Stage.h"

#include <deque>

namespace ratescope {

/// A stage that sends a few requests together, and decides on the next when all have been answered.
class VolleyStage : public Stage {
public:
    bool hasMoreToSend() const final { return !volley_.empty(); }
    Instant nextDue(const ProbeBudget& /*budget*/) const final
    {
        return volley_.empty() ? never : volley_.front().due;
    }
    std::shared_ptr<const Demand> handleSent(Instant now, std::uint32_t call,
                                             const ProbeBudget& budget) final;
    void handleReply(const Attempt& attempt, const Reply& reply) override;
    void abandonRound() final;

protected:
    /// More would mostly queue on this machine.
    static constexpr std::size_t largestVolley = 64;

    /// Adds to the next volley.
    void send(Instant at, std::size_t count, const std::shared_ptr<const Demand>& demand);
    /// The round goes on if this sends something. The attempts are in the order of their replies.
    virtual void handleVolley(std::span<const Attempt> attempts) = 0;

private:
    struct Shot {
        Instant due;
        std::shared_ptr<const Demand> demand;
    };

    std::deque<Shot> volley_;
    std::size_t inFlight_ = 0;
    std::vector<Attempt> answered_;
    bool isAbandoned_ = false;
};

std::size_t countOf(std::span<const Attempt> attempts, Outcome outcome);

} // namespace ratescope
