#pragma once

#include "core/export/RunSource.h"
#include "core/results/RoomLanes.h"
#include "core/results/Summary.h"

namespace ratescope {

/// What a report must know of a run before it can draw it.
struct RunDigest {
    explicit RunDigest(const RunSource& run);

    Summary summary;
    /// All but the levels, which are in `room`.
    std::vector<RunEvent> events;
    RoomLanes room;
    std::uint32_t lastCall = 0;
    Duration longestWait{};
};

/// A report goes through its run twice. This reads it only once, unless it is too large to hold.
RunSource readOnce(RunSource run);

} // namespace ratescope
