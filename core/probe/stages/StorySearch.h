#pragma once

#include "core/probe/stages/Story.h"

namespace ratescope {

using Survivors = std::vector<Survivor>;

/// The stories to try for one capacity.
struct StoryGrid {
    /// Gives all but the algorithm, the window and the phase.
    Story common;
    /// In seconds, for algorithms that have a window and for buckets, which are quick to try.
    Range windows;
    Range fillTimes = windows;
    /// The windows tried are this far apart, as a share, and so are the phases of each.
    double step = 0.005;
};

/// An algorithm that can pass for any other is tried only if no other fits.
Survivors survivorsIn(const StoryGrid& grid, std::span<const QuotaReading> readings);

/// All the windows that they stand for, in seconds. A bucket's is the time it takes to fill.
Range windowsOf(const Survivors& survivors);

} // namespace ratescope
