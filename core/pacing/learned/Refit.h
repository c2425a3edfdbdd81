#pragma once

#include "core/pacing/learned/Guess.h"

namespace ratescope {

/// Everything a fit needs, owned, so that it can run on another thread.
struct RefitInput {
    std::vector<Sample> samples;
    /// Whether earlier samples have been dropped.
    bool truncated = false;
    Clues clues;
    /// What the last fit kept, whose cells are finer than a fresh search would reach.
    std::vector<Shape> survivors;
    std::uint64_t seed = 0;
};

struct RefitResult {
    /// A few dozen that together stand for all that explain the samples, each weighing
    /// `shape.mass × exp(score)`. Never empty.
    std::vector<Guess> guesses;
    /// Samples replayed, over all guesses tried.
    std::int64_t work = 0;
};

/// The work is bounded whatever the number of samples.
RefitResult refit(const RefitInput& input);

} // namespace ratescope
