#pragma once

#include "core/tune/Outlook.h"

namespace ratescope {

/// The policies worth trying: the profile's own, pacing by the known limits, and then the likeliest
/// others that exported code can have. They keep the profile's timeout and its rules on what is
/// retried, and its bounds unless the job could outlast them.
std::vector<Policy> tuningCandidates(const Profile& profile, const Outlook& outlook);

/// The policy with one of its numbers moved a little, in each way that could matter.
std::vector<Policy> neighboursOf(const Policy& policy);

/// "fixed pace 19.6/s, burst 10"
std::string describePolicy(const Policy& policy);

} // namespace ratescope
