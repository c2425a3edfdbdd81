#pragma once

#include "core/probe/plan/ProbePlan.h"

namespace ratescope {

/// Polls at growing gaps, for a trace that ends in refusals and predicts no end to them.
ProbePlan recoveryPolls(Trace trace, const Conditions& conditions);

/// Polls that narrow down the lock-out that the trace ends in. Empty if it is known well enough, or
/// over by now.
ProbePlan lockOutPolls(Trace trace, const Diagnosis& diagnosis, const Conditions& conditions);

} // namespace ratescope
