#pragma once

#include "core/probe/fit/Hypothesis.h"
#include "core/probe/plan/ProbePlan.h"

namespace ratescope {

/// Plays a plan against one hypothesis, to learn what it would show and cost.
class Rehearsal {
public:
    Rehearsal(const Hypothesis& hypothesis, Trace trace, const Conditions& conditions);
    Rehearsal(const Rehearsal& other);

    void play(const ProbeStep& step);

    /// Whether some step would look different under the two, whatever the jitter.
    bool differsFrom(const Rehearsal& other) const;
    /// When the limiter next has room, and when it has all of it.
    Instant roomAt() const { return played_.now + limiter_->state(played_.now).retryIn; }
    Instant fullAt() const { return played_.now + limiter_->state(played_.now).resetIn; }

    double roomAt(Instant time) const { return std::floor(limiter_->remaining(time)); }

    /// Whether the rest of the plan would be sent.
    bool goesOn() const { return !played_.held && !played_.pollAccepted; }
    Instant now() const { return played_.now; }
    std::uint32_t requests() const { return played_.requests; }
    std::uint32_t refusals() const { return played_.refusals; }

private:
    bool admit(Instant time);
    Instant timeOf(const ProbeStep& step, Instant start, std::uint32_t request) const;
    void holdIfTold();

    struct Played {
        Instant now;
        Instant lastArrival;
        std::uint32_t requests = 0;
        std::uint32_t refusals = 0;
        bool pollAccepted = false;
        bool held = false;
        /// For each step, the room it would reveal.
        std::vector<Range> revealed;
        std::vector<Instant> departures;
        Leeway leeway;
    };

    const Conditions& conditions_;
    std::unique_ptr<Limiter> limiter_;
    bool limitsConcurrency_;
    double miscount_;
    Played played_;
};

} // namespace ratescope
