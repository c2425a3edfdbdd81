#pragma once

#include "core/probe/diagnosis/Diagnosis.h"
#include "core/probe/diagnosis/Rounding.h"

namespace ratescope {

/// Half a range's width, as a share of its middle.
double spreadOf(Range range);

/// The spread of the rate at which measuring can stop. Jitter sets a floor under it.
double wantedSpread(const Candidate& candidate, double blur);

/// Whether the candidate's numbers are known as well as they need to be.
bool isTight(const Candidate& candidate, double blur);

/// Whether they are known well enough for a test of them to mean something.
bool isNear(const Candidate& candidate, double blur);

/// Whether nothing else is open either: the exact capacity, the alignment, counted refusals.
bool isComplete(const Candidate& candidate);

/// Whether the trace is long enough to have seen the first candidate's rule repeat.
bool spansWindows(const Diagnosis& diagnosis);

/// Whether every wait was as long, so that the first candidate's window may really be a lock-out.
bool mayHideLockOut(const Diagnosis& diagnosis);

/// Whether the polls so far could have made a lock-out seem to restart, or seem not to. One that
/// does must be seen to end in silence, and one that does not, just after a refusal.
bool isRestartUntested(const Diagnosis& diagnosis, Trace trace);

/// With room for one request, a bucket, a log and a window opened by a request are one rule.
bool areOneRule(std::span<const Candidate> candidates);

/// The limiter to report: the roundest numbers within the ranges.
LimiterSpec estimateOf(const Candidate& candidate);

} // namespace ratescope
