#pragma once

#include "core/probe/plan/Rehearsal.h"

namespace ratescope {

/// A moment that is expected, and how far from it a request has to be for its answer to be sure.
struct Bracket {
    Instant at;
    Duration margin{};
};

/// A sample of the limiters that fit, on which plans are rehearsed.
class Panel {
public:
    struct Seat {
        LimiterSpec spec;
        /// Together they make 1.
        double chance = 0;
        /// Its window is the roundest that fits, which is by far the likeliest in a real API.
        bool isRound = false;
    };

    Panel(const Diagnosis& diagnosis, const Conditions& conditions);

    std::span<const Seat> seats() const { return *seats_; }
    const Rehearsal& operator[](std::size_t seat) const { return members_[seat]; }

    void play(const ProbePlan& plan);
    Panel after(const ProbePlan& plan) const;

    /// The most that any member would accept of this step.
    std::uint32_t mostAccepted(const ProbeStep& step) const;
    /// When the members that now have no room will have some, in order.
    std::vector<Instant> recoveries() const;
    /// Just before and after that moment for the likeliest member with a round window.
    std::optional<Bracket> roundRecovery() const;

private:
    std::shared_ptr<std::vector<Seat>> seats_ = std::make_shared<std::vector<Seat>>();
    std::vector<Rehearsal> members_;
    const Conditions* conditions_;
};

/// How fast a burst has to go to catch up with this limiter's refill.
Duration patienceFor(const LimiterSpec& spec, const Conditions& conditions);

/// So fast that it exposes a limit on concurrency or on short bursts, as a ramp would.
Duration hastyPatience(const Conditions& conditions);

/// When the other limits have room for two drains of this one, so that none holds up a plan.
Instant startWithRoom(const LimiterSpec& spec, const Conditions& conditions);

/// How far from a predicted moment a request has to be for its answer to be sure.
Duration marginFor(Duration window, const Conditions& conditions);

/// Polls at these moments, and on both sides of `round`, leaving out those too close to another.
ProbePlan pollsAt(std::vector<Instant> moments, std::optional<Bracket> round);

} // namespace ratescope
