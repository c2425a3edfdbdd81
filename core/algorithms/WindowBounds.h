#pragma once

#include "core/algorithms/Description.h"

namespace ratescope {

// What the bounds of several windowed algorithms share.

/// Windows that follow each other without a gap. Number 0 starts at `origin`.
struct WindowGrid {
    Range origin;
    Range window;
    /// Window -1 began no earlier than this.
    double dawn = -unbounded;

    /// In windows from the origin.
    Range position(double time) const;
    Range start(double number) const;
    /// Whether a window can begin within each of these stretches.
    bool turnsWithinEach(std::span<const Range> stretches) const;
};

/// Until when earlier use can explain a lack of room: it ends all at once, so no later than the
/// first renewal.
double excusedUntil(const Region& region, const Family& family, const Evidence& evidence);

/// The room that a fresh limiter would have had when the server had none.
EarlierUse useInFirstWindow(const LimiterSpec& spec, const Region& witness,
                            const Evidence& evidence);

} // namespace ratescope
