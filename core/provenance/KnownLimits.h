#pragma once

#include "core/profile/Profile.h"

namespace ratescope {

/// The limits that the profile's pacing starts from: its own, at the cautious end of their
/// intervals. Pacing by the known limits needs some, so with none it is told those of the demo API
/// or of the simulation. A pacer that learns is not, as it would not be told a real API's.
Limits knownLimits(const Profile& profile);

/// The given limits, and those of the profile's own that they do not stand in for. One stands in
/// for others of its unit, but a pace never for a slow quota, nor the other way round.
Limits withOtherKnownLimits(const Limits& given, const Profile& profile);

/// Throws an InputError if the policy paces by the known limits and there are none.
void checkKnownLimits(const Profile& profile);
/// Throws an InputError for a limit that names no request of the job, or that a call could never
/// pass. A cost need not be given, since responses may state it.
void checkLimitsToPaceBy(Limits limits, const Profile& profile);

} // namespace ratescope
