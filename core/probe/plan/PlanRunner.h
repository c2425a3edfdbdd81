#pragma once

#include "core/probe/plan/ProbePlan.h"

namespace ratescope {

/// Says when each request of a plan is due, as the answers come in.
class PlanRunner {
public:
    /// Nothing of an earlier plan may still be in flight.
    void start(Round round);
    void abandon() { current_ = plan_.size(); }

    /// `never` while it waits for an answer, and when the plan is over.
    Instant nextDue() const;
    bool hasMoreToSend() const { return current_ < plan_.size(); }
    bool isRamping() const
    {
        return hasMoreToSend() && plan_[current_].kind == ProbeStep::Kind::Ramp;
    }
    std::uint32_t inFlight() const { return inFlight_; }

    /// Returns the step's number, to be passed back with the answer.
    std::size_t handleSent(Instant now);
    void handleAnswer(std::size_t step, const Observation& seen);

private:
    Instant dueByPlan() const;
    void nextStep();

    ProbePlan plan_;
    Leeway leeway_;
    bool endsAtRefusal_ = false;
    std::size_t current_ = 0;
    std::uint32_t sentInStep_ = 0;
    std::uint32_t answeredInStep_ = 0;
    std::uint32_t inFlight_ = 0;
    Instant firstSent_;
    Instant lastSent_;
    Instant lastAnswered_;
};

} // namespace ratescope
