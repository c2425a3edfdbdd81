#pragma once

#include "core/profile/Profile.h"

namespace ratescope {

/// When an IdealClient would finish the profile's calls. Nothing for a run of fixed duration, if a
/// call costs more than a limit holds, or if being refused could be quicker.
std::optional<Duration> bestPossibleTime(const Profile& profile, const ApiSettings& api,
                                         std::uint64_t seed);

} // namespace ratescope
