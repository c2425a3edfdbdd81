#pragma once

#include "core/pacing/learned/ShapeSearch.h"

namespace ratescope::learned {

/// Everything a fit needs, owned, so that it can run on another thread.
struct RefitInput {
    std::vector<Ledger> ledgers;
    /// What the last fit kept of each limit.
    std::vector<std::vector<Shape>> survivors;
    std::size_t mostLimits = 1;
    /// About how many marks one search for fresh shapes may replay.
    std::int64_t work = 0;
    /// The beliefs did not expect the latest refusal, so a further limit may explain it best.
    bool surprised = false;
    std::uint64_t seed = 0;
};

struct RefitResult {
    /// One for each limit, and at least one.
    std::vector<Fit> limits;
    /// Marks replayed in all.
    std::int64_t work = 0;
};

/// Finds the fewest limits that explain the job's requests: each success must fit in all of them,
/// and each refusal must be beyond one.
RefitResult refit(const RefitInput& input);

} // namespace ratescope::learned
