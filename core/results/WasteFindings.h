#pragma once

#include "core/attempts/Client.h"
#include "core/results/Finding.h"
#include "core/results/Losses.h"
#include "core/results/Totals.h"

// The findings about what a run lost or spent in vain.

namespace ratescope {

inline constexpr std::string_view pacingAdvice =
    "Pace the calls, so that few are refused: try the preset learned, or let Tune find a pace.";

/// "1 retry", "1,200 retries"
std::string retriesOf(std::uint64_t count);

/// Why calls failed or were left undone.
void addLossFindings(std::vector<Finding>& findings, const Losses& losses, const Totals& totals,
                     const Progress& progress);

/// Retries, refusals, errors and slow answers, where there were many.
void addWasteFindings(std::vector<Finding>& findings, const Totals& totals);

} // namespace ratescope
