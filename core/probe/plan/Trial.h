#pragma once

#include "core/base/Random.h"
#include "core/probe/plan/ProbePlan.h"

namespace ratescope {

enum class TrialStart : std::uint8_t { AtOnce, AfterRest };

/// Fresh traffic, drawn at random, of which the likeliest candidate predicts both what is accepted
/// and what is refused: some requests, a pause, a drain, and polls on both sides of the recovery.
ProbePlan trialPlan(const Diagnosis& diagnosis, const Conditions& conditions, TrialStart start,
                    Random& random);

/// Tells places from a quick bucket. It takes them all, and asks for one more late in the work,
/// when a faster bucket would have room. Then it takes them all again, which a slower one refuses.
ProbePlan crowdPlan(const Candidate& places, Trace evidence, const Conditions& conditions);

} // namespace ratescope
