#pragma once

#include "core/probe/diagnosis/Diagnosis.h"
#include "core/probe/plan/ProbePlan.h"

// What a model's nature and the evidence so far say about how much more it must be tested.

namespace ratescope {

/// Where a counted refusal costs a whole window, the rule itself acts much like a lock-out.
bool locksOutByCounting(const LimiterSpec& spec);

/// The likeliest model is a bucket whose rate is roughly known, but which has never been full.
bool needsToOverflow(const Diagnosis& diagnosis);

/// The likeliest model has a window that polls can measure, and no plain rival that a request or
/// two would rule out.
bool leadsWithWindow(const Diagnosis& diagnosis);

/// A limit that does not set the pace needs no fine measuring.
bool setsThePace(const Candidate& candidate, const Conditions& conditions);

/// Until it has been left to fill, a partly spent bucket or counter looks like a smaller one, or
/// like a window with room for a request or two.
bool needsRest(const Candidate& candidate);

/// People choose whole seconds, so another window is more often a coincidence.
bool isOdd(const Candidate& candidate);

/// A window on the clock has a length and a phase to fit with, so an unusual one is often a fluke.
bool isOddOnClock(const Candidate& candidate);

/// A trial ends by asking for more than has come back.
bool followsRecovery(Trace evidence);

bool hasTimeForTrial(Trace evidence, const Diagnosis& diagnosis, Instant now);

bool canAffordTrial(Trace evidence, const Diagnosis& diagnosis, Instant now);

} // namespace ratescope
