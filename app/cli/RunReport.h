#pragma once

#include "core/results/CheckResults.h"
#include "core/results/RunInfo.h"
#include "core/results/Summary.h"

// A finished run, for people, for scripts and for CI servers.

namespace ratescope {

std::string textReport(const RunInfo& info, const Summary& summary,
                       const std::vector<CheckResult>& checks);
std::string jsonReport(const RunInfo& info, const Summary& summary,
                       const std::vector<CheckResult>& checks);

/// What a run passes or fails by: its checks, or with none, that there were calls and all
/// succeeded. A watched command must succeed too.
std::vector<CheckResult> decidingChecks(const Summary& summary, std::vector<CheckResult> checks);
std::string junitReport(std::string_view name, Duration elapsed,
                        const std::vector<CheckResult>& checks);

} // namespace ratescope
