#pragma once

#include "core/base/Time.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ratescope {

class Totals;
struct Progress;

struct CountRange {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    bool operator==(const CountRange&) const = default;
};

/// What a run is expected to show.
struct Checks {
    std::optional<std::uint32_t> maxFailed;
    std::optional<double> maxThrottledShare;
    std::optional<Duration> maxP95;
    /// Which request, counted in the order sent, is the first to be throttled.
    std::optional<CountRange> firstRefusal;
    bool hintOnEveryRefusal = false;

    bool operator==(const Checks&) const = default;
};

struct CheckResult {
    std::string name;
    bool passed = false;
    /// What was expected and what was seen.
    std::string detail;
};

std::vector<CheckResult> evaluate(const Checks& checks, const Totals& totals,
                                  const Progress& progress);

} // namespace ratescope
