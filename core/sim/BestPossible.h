#pragma once

#include "core/profile/Profile.h"

namespace ratescope {

/// When a client that knew the limiter exactly, and met no fault, would finish the profile's
/// calls. Nothing for a run of fixed duration. The seed places the server's clock.
std::optional<Duration> bestPossibleTime(const Profile& profile, const ApiSettings& api,
                                         std::uint64_t seed);

} // namespace ratescope
