#pragma once

#include "core/probe/fit/Fit.h"
#include "core/probe/stages/Expectation.h"

// Holding the limiters that fit a check's answers against the limit that was stated.

namespace ratescope {

/// A check confirms nothing unless it rules out a window that is this much shorter or longer.
inline constexpr double widestError = 0.25;

/// Whether something had used a part of the limit just before the check.
enum class Start : std::uint8_t { Fresh, PartlySpent };

using Differences = std::vector<Difference>;

/// Adds `under` or `over` unless the range holds what was expected.
void compare(Range found, double expected, Difference under, Difference over, Differences& all);

/// The limiters that would have answered as the API did, from the likeliest. One that is unlikely,
/// or mimics others, counts only if it is what was stated.
std::vector<Candidate> limitersBehind(const Expectation& expected, Trace trace,
                                      Start start = Start::Fresh);

/// The stated limit is confirmed if it is among the likely fits, and nothing of its kind that is
/// much faster or slower fits. It differs if
/// every limiter that fits does.
LimitCheck judgeAmong(std::span<const Candidate> candidates, const Expectation& expected,
                      Trace trace);

} // namespace ratescope
