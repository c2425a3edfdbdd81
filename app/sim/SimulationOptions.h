#pragma once

#include "app/cli/ProfileOptions.h"
#include "core/sim/Simulation.h"

namespace ratescope {

/// run's options, with --limit, --latency and --clients.
class SimulationOptions : public ProfileOptions {
public:
    void addTo(CLI::App& command);
    /// With its credentials as {{variables}}. Throws InputError, also if no limit is known.
    Profile simulatedProfile() const;

private:
    CLI::App* command_ = nullptr;
};

} // namespace ratescope
