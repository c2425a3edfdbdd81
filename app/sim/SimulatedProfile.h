#pragma once

#include "core/results/RunInfo.h"
#include "core/secrets/Resolution.h"

#include <QString>

namespace ratescope {

/// How to give a limit in the window.
inline constexpr std::string_view adviceInWindow = "Find it or type it on the Limits page.";

/// The profile at `path`, ready to simulate: checked, and with its credentials as {{variables}}.
/// Throws InputError, which ends with `advice` if the limit of the profile's request is unknown.
Profile simulatedProfile(Profile profile, const QString& path, const VariableSources& atHand,
                         std::string_view advice = adviceInWindow);

/// Describes a simulation that starts now.
RunInfo simulatedRunInfo(Profile simulated, std::uint64_t seed);

} // namespace ratescope
