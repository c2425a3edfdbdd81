#pragma once

#include "core/probe/ProbeResult.h"
#include "core/results/RoomLanes.h"

namespace ratescope {

/// The room that the limiter under search had. Nothing until a single rule is left.
std::optional<RoomLane> fittedLaneOf(const ProbeResult& result);

} // namespace ratescope
