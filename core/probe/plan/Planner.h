#pragma once

#include "core/base/Random.h"
#include "core/probe/plan/ProbePlan.h"

namespace ratescope {

/// What the search for one limit should take, in all.
inline constexpr std::uint32_t fairRefusals = 20;
constexpr Duration fairTime(Duration window)
{
    return 3 * window + 20s;
}

/// Of many short plans, the one on which the surviving limiters disagree most for what it costs.
/// Empty if none that the budgets allow would tell them apart.
ProbePlan mostTellingPlan(const Diagnosis& diagnosis, const Conditions& conditions, Random& random);

} // namespace ratescope
