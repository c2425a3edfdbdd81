#include "app/sim/SimulationOptions.h"

#include "core/secrets/Protection.h"

#include <CLI/CLI.hpp>

namespace ratescope {

void SimulationOptions::addTo(CLI::App& command)
{
    command_ = &command;
    addTarget(command, false);
    addApiOptions(command);
    addTrafficOptions(command);
    addShorthand(command, "--clients", "simulation.clients", "N");
    addRequestOptions(command);
    addSettingOptions(command);
}

Profile SimulationOptions::simulatedProfile() const
{
    auto simulated = profile();
    if (hasLimit())
        simulated.simulation.limit = simulated.demo.limiter;
    if (command_->count("--latency") > 0 || (hasLimit() && simulated.demo.latency > 0s))
        simulated.simulation.latency = simulated.demo.latency;
    if (!knowsLimit(simulated))
        throw InputError("--limit",
                         "is needed, as in --limit token-bucket:rate=20/s,capacity=11, "
                         "unless the target is demo or a profile that a probe has filled in");
    checkSimulationSize(simulated);
    return withoutSecrets(std::move(simulated));
}

} // namespace ratescope
