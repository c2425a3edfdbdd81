#pragma once

#include "core/limits/Limit.h"

// Limits in plain words, for people. LimitText has the SPECs, which programs read back.

namespace ratescope {

/// Only what it allows, short enough for a heading: "30,000 tokens a minute", "8 requests at once".
std::string describeAllowance(const Limit& limit);

/// That, with how it counts, what it covers and its habits, but not its name: "20 requests a
/// second, in bursts of up to 11, for search, with a lock-out of 30 s after a refusal".
std::string describeLimit(const Limit& limit);

/// Each of them, with semicolons between.
std::string describeLimits(const Limits& limits);

} // namespace ratescope
