#pragma once

#include "core/profile/Profile.h"

namespace ratescope {

/// The policies worth trying against a limit, the profile's own first and the likeliest next.
/// They keep the profile's rules on what is retried, and its timeouts and bounds.
std::vector<Policy> tuningCandidates(const Profile& profile, const ApiSettings& api);

/// The policy with one of its numbers moved a little, in each way that could matter.
std::vector<Policy> neighboursOf(const Policy& policy);

/// "fixed pace 19.6/s, burst 10"
std::string describePolicy(const Policy& policy);

/// The KEY=VALUE assignments that turn one policy into the other.
std::vector<std::string> assignmentsBetween(const Policy& from, const Policy& to);

} // namespace ratescope
