#pragma once

#include "core/probe/plan/ProbePlan.h"

namespace ratescope {

/// A stretch of evenly paced requests in which none was refused.
struct HeldPace {
    Rate pace;
    Duration length{};
};

/// Evenly paced requests for `horizon`, or until one is refused.
ProbeStep holdStep(Instant at, Duration gap, Duration horizon, const Conditions& conditions);

/// What a hold's part of the trace shows. Nothing if it has a refusal, or too few requests.
std::optional<HeldPace> paceHeldIn(Trace hold);

/// Where no model fits, this looks for the fastest pace that can be held.
class PaceSearch {
public:
    /// Call it again after each plan. Empty when it has ended.
    ProbePlan nextPlan(Trace trace, const Conditions& conditions, Duration horizon);
    const std::optional<HeldPace>& fastest() const { return fastest_; }

private:
    std::optional<HeldPace> fastest_;
    /// The fastest pace that was held and the slowest that was refused, a second.
    Range bracket_{0, unbounded};
    double pace_ = 0;
    std::size_t from_ = 0;
    int holds_ = 0;
};

} // namespace ratescope
