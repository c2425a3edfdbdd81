#pragma once

#include "core/probe/ProbeResult.h"
#include "core/profile/Profile.h"

namespace ratescope {

/// Puts into a profile what a probe learnt of the request of that name or, with no name, of its
/// whole job: the limits, a cost that it did not state, the spread of the latency, and the rule for
/// a server that refuses with 503. Typed limits that the probe did not reach stay. False if there
/// is nothing to keep.
bool keepFindings(Profile& profile, const ProbeResult& result, const Provenance& probed,
                  const std::string& request);

} // namespace ratescope
