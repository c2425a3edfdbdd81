#pragma once

#include "core/base/Json.h"
#include "core/probe/FoundLimit.h"
#include "core/probe/ProbeResult.h"

namespace ratescope {

/// "19.8–20.2", rounded outwards so that the text holds everything the range does.
std::string describeBounds(Range range);

/// "Token bucket"
std::string titleOf(Algorithm algorithm);

/// "20 a second (19.8–20.2), bursts of 11"
std::string describeNumbers(const Candidate& candidate);

/// The answer, in a sentence or two.
std::string headlineOf(const ProbeResult& result);

/// What else there is to know, a sentence each. The last says how far the evidence reaches.
std::vector<std::string> detailsOf(const ProbeResult& result);

/// One line on a probe that is under way.
std::string describeProgress(const ProbeResult& result);

/// "2,000 requests, 100 refusals, 200/s and 10 min"
std::string describeBudgets(const ProbeSettings& settings);

/// What to keep in the profile. Nothing unless a limit was found.
std::optional<FoundLimit> foundLimitOf(const ProbeResult& result);

Json jsonOf(const ProbeResult& result);

} // namespace ratescope
