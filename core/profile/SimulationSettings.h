#pragma once

#include "core/limits/Limit.h"

namespace ratescope {

struct SimulationSettings {
    /// Whether the window simulates the profile in place of running it.
    bool on = false;
    /// When not set: the limit a probe found, or else that of the target "demo".
    std::optional<Limits> limit;
    /// When not set: the demo API's with its limiter, or else what a probe found.
    std::optional<Duration> latency;
    /// The least by which latency varies.
    Duration jitter = 1ms;
    /// A retry has a connection to reopen, which takes up to this long. With none, calls that wait
    /// without jitter would stay in perfect step, as they never do on a network.
    Duration reconnect = 2500us;
    /// Independent clients that each run the whole traffic against one shared limit.
    std::uint32_t clients = 1;
    /// How much slower or faster than the simulated one tuning allows the true limit to be.
    double doubt = 0;

    bool operator==(const SimulationSettings&) const = default;
};

} // namespace ratescope
