#pragma once

#include "core/limiter/LimiterSpec.h"

namespace ratescope {

struct SimulationSettings {
    /// When not set: the limit a probe found, or else the demo API's.
    std::optional<LimiterSpec> limit;
    /// When not set: the demo API's with its limiter, or else next to none.
    std::optional<Duration> latency;
    /// Independent clients that each run the whole traffic against one shared limit.
    std::uint32_t clients = 1;

    bool operator==(const SimulationSettings&) const = default;
};

} // namespace ratescope
