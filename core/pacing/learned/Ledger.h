#pragma once

#include "core/pacing/learned/History.h"
#include "core/pacing/learned/Shape.h"

namespace ratescope::learned {

/// The job's requests in one measure.
struct Ledger {
    Clues clues;
    std::vector<Mark> marks;
    /// Of one call.
    double meanAmount = 1;
};

/// The measures that the limits behind the samples before `end` might count in.
std::vector<Clues> measuresWorthTrying(const History& history, std::uint64_t end);
/// Adds the clues that the samples give.
Ledger ledgerOf(const History& history, std::uint64_t end, Clues clues);

} // namespace ratescope::learned
