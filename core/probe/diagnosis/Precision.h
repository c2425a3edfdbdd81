#pragma once

#include "core/probe/diagnosis/Diagnosis.h"

namespace ratescope {

/// People configure round numbers, so the roundest near the middle is the best guess.
double roundestIn(Range range);

/// Half a range's width, as a share of its middle.
double spreadOf(Range range);

/// The spread of the rate at which measuring can stop. Jitter sets a floor under it.
double wantedSpread(const Candidate& candidate, double blur);

/// Whether the candidate's numbers are known as well as they need to be.
bool isTight(const Candidate& candidate, double blur);

/// Whether nothing else is open either: the exact capacity, the alignment, counted refusals.
bool isComplete(const Candidate& candidate);

/// Whether the trace is long enough to have seen the first candidate's rule repeat.
bool spansWindows(const Diagnosis& diagnosis);

/// With room for one request, a bucket, a log and a window opened by a request are one rule.
bool areOneRule(std::span<const Candidate> candidates);

/// The limiter to report: near the middle of the ranges, on round numbers where those fit.
LimiterSpec estimateOf(const Candidate& candidate);
/// The same, with the capacity and rate from one end of their ranges.
LimiterSpec endOf(const Candidate& candidate, double Range::*end);

} // namespace ratescope
