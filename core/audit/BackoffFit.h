#pragma once

#include "core/audit/Waits.h"
#include "core/retry/Backoff.h"

namespace ratescope {

struct BackoffFit {
    /// The nearest that a policy can come. With no cap seen, it has one that cuts no wait seen.
    Backoff backoff;
    bool sawCap = false;
    /// Whether it accounts for the waits before every retry.
    bool isFaithful = false;
    /// Before each retry: the least of steady waits, or the middle of those with jitter.
    std::vector<Duration> typical;
};

/// `waits` must have a rung.
BackoffFit fitBackoff(const Waits& waits);

} // namespace ratescope
