#pragma once

#include "core/attempts/Attempt.h"
#include "core/evidence/Observation.h"
#include "core/probe/FoundLimit.h"
#include "core/probe/LimitCheck.h"
#include "core/probe/diagnosis/Leeway.h"

namespace ratescope {

/// A stated limit, with the request that it is checked by.
struct Expectation {
    Limit limit;
    std::shared_ptr<const Demand> demand;
    /// The shorter limits that are stated too.
    std::vector<SureRoom> shorter;

    /// The limit's numbers in such calls.
    std::uint32_t calls() const;
    double callsPerSecond() const;
    Duration window() const { return refillTime(limit.rule); }
    /// A first burst ends here though nothing was refused, and the whole check at twice as many.
    std::uint32_t mostCallsInBurst() const;
    Limits othersAmong(Limits stated) const;
};

/// nginx refuses with 503 unless it is told otherwise.
bool isRefusalInCheck(const Attempt& attempt);

/// In the order in which to check them. Throws an InputError for one that cannot be checked.
std::vector<Expectation> expectationsOf(const Limits& limits, std::span<const Demand> requests);

/// Raises the budgets that were left as they come to what the check needs. Throws an InputError if
/// one that was set is too small.
ProbeSettings budgetsFor(std::span<const Expectation> expectations, ProbeSettings settings);

} // namespace ratescope
