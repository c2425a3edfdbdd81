#pragma once

#include "core/probe/fit/Fit.h"

namespace ratescope {

/// One way to put some of a trace's refusals down to a lock-out.
struct LockOut {
    /// Each refusal begins it anew.
    bool restarts = false;
    /// The quickest recovery, which it cannot have outlasted.
    Duration longest = forever;
    /// The trace without the refusals that it may have caused.
    std::vector<Observation> unlocked;
    /// When each of those was sent, and how long it must have lasted to cause that one.
    std::vector<std::pair<Instant, Duration>> caused;
};

/// The ways that explain anything, with those that explain the most first.
std::vector<LockOut> lockOutsIn(Trace trace);

/// In seconds. Only a refusal that came while the limiter had room shows that it was still on.
Range lengthOf(const LockOut& lockOut, std::span<const Candidate> candidates);

} // namespace ratescope
