#pragma once

#include "core/base/Json.h"
#include "core/sim/Comparison.h"

// How compare and tune print scores.

namespace ratescope {

/// A row for each standing, and under it the range over its runs.
std::string standingsTable(std::span<const Standing> standings);
/// Each measure as {mean, low, high}, or null.
Json scoreJson(const Score& score);

} // namespace ratescope
