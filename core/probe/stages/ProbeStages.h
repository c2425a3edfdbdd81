#pragma once

#include "core/probe/stages/Expectation.h"
#include "core/probe/stages/JobStage.h"

namespace ratescope {

/// The budgets would hardly reach more.
inline constexpr std::size_t mostRequestsProbed = 8;

/// The stages of a probe that finds the limits of these requests.
Stages stagesToFind(std::vector<JobRequest> requests, std::uint64_t seed);

/// The stages of one that checks stated limits.
Stages stagesToCheck(std::span<const Expectation> expectations);

} // namespace ratescope
