#pragma once

#include <cstdint>

namespace ratescope {

struct SimulationSettings {
    /// Independent clients that each run the whole traffic against one shared limit.
    std::uint32_t clients = 1;

    bool operator==(const SimulationSettings&) const = default;
};

} // namespace ratescope
