#pragma once

#include "core/probe/CostBudget.h"

#include <deque>

namespace ratescope {

/// Keeps a probe within its budgets, as the server counts them.
class ProbeBudget {
public:
    explicit ProbeBudget(const ProbeSettings& settings);

    /// The earliest time for one more request; `never` until an answer comes, or if none is left.
    /// Each request in flight could turn out to be a refusal, so it holds one in reserve.
    Instant nextAllowed(std::uint32_t inFlight) const;

    Instant nextWithinRate(std::uint32_t inFlight) const;

    void handleSent() { ++requests_; }
    void handleAnswer(Instant ended, bool refused);
    void handleCosts(const Attempt& attempt, const Demand& demand, const Signals& signals);

    const ProbeSettings& settings() const { return settings_; }
    std::uint32_t requests() const { return requests_; }
    std::uint32_t refusals() const { return refusals_; }
    /// Fewer than the budget of requests allows where that of costs would run out first.
    std::uint32_t requestsLeft() const;
    const CostBudget& costs() const { return costs_; }
    std::uint32_t refusalsLeft() const;
    std::size_t inOneSecond() const { return inOnePeriod_; }
    Instant deadline() const { return Instant{settings_.maxTime}; }

private:
    ProbeSettings settings_;
    std::size_t inOnePeriod_;
    Duration period_;
    std::uint32_t requests_ = 0;
    std::uint32_t answers_ = 0;
    std::uint32_t refusals_ = 0;
    CostBudget costs_;
    /// A request may have reached the server as late as its answer came, so that is what counts.
    std::deque<Instant> latestAnswers_;
};

} // namespace ratescope
