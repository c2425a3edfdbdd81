#pragma once

#include "core/profile/Profile.h"

namespace ratescope {

enum class RunKind : std::uint8_t { Live, Probe, Simulated, Watched };
constexpr auto namesOf(RunKind)
{
    return names("live", "probe", "simulated", "watched");
}

/// What is known of a run when it starts.
struct RunInfo {
    RunKind kind = RunKind::Live;
    /// With its credentials as {{variables}}.
    Profile profile;
    WallTime started;
    std::uint64_t seed = 0;

    bool operator==(const RunInfo&) const = default;
};

} // namespace ratescope
