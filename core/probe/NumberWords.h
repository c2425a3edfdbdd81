#pragma once

#include "core/probe/ProbeFindings.h"

namespace ratescope {

/// "19.8–20.2", rounded outwards so that the text holds everything the range does.
std::string describeBounds(Range range);
/// "20 a second (19.8–20.2)"
std::string describeRateWithin(double estimate, Range range);

/// "Token bucket"
std::string titleOf(Algorithm algorithm);

/// "20 a second (19.8–20.2), bursts of 11"
std::string describeNumbers(const Candidate& candidate);
/// "Token bucket: 20 a second (19.8–20.2), bursts of 11. Refused requests do not count."
std::string describeFinding(const ProbedLimit& found);

} // namespace ratescope
