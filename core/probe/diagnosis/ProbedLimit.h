#pragma once

#include "core/limits/Limit.h"
#include "core/probe/diagnosis/Diagnosis.h"

namespace ratescope {

/// A limit that a probe has named. The ranges are in the limit's own unit and in seconds.
struct ProbedLimit {
    /// The estimate, with its habits and its source.
    Limit limit;
    Range capacity;
    /// Both are empty for a limit on concurrency. A bucket's window is the time it takes to fill.
    Range rate = Range::nothing();
    Range window = Range::nothing();
    /// Empty unless the limit has that habit.
    Range lockOut = Range::nothing();
    Range step = Range::nothing();
    /// What the probed request takes of it.
    double costPerCall = 1;
    /// Unset where either answer fits, and `limit` holds only the likelier.
    std::optional<bool> countsRefusals;
    std::optional<Alignment> alignment;
    /// Other algorithms that are the same rule, as several are with room for one request.
    std::vector<Algorithm> alike;
};

/// The answer that a diagnosis gives, once one rule is left.
ProbedLimit probedLimitOf(const Diagnosis& diagnosis);

} // namespace ratescope
