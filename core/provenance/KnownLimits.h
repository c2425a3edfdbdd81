#pragma once

#include "core/profile/Profile.h"

namespace ratescope {

/// The limits that the profile's pacing starts from: its own, at the cautious end of their
/// intervals. Pacing by the known limits needs some, so with none it is told those of the demo API
/// or of the simulation. A pacer that learns is not, as it would not be told a real API's.
Limits knownLimits(const Profile& profile);

/// Throws an InputError if the policy paces by the known limits and there are none, or if they do
/// not fit the job.
void checkKnownLimits(const Profile& profile);

} // namespace ratescope
