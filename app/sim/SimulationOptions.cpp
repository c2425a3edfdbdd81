#include "app/sim/SimulationOptions.h"

#include "app/sim/SimulatedProfile.h"
#include "app/sim/SimulatedRows.h"
#include "core/profile/Requests.h"
#include "core/provenance/KnownLimits.h"
#include "core/sim/Simulation.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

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
    if (hasLimit()) {
        // As they were typed, unless --set has changed them since.
        auto asTyped = simulated.demo;
        asTyped.setLimits(givenLimits());
        simulated.simulation.limit =
            asTyped == simulated.demo ? givenLimits() : simulated.demo.limits();
    }
    if (command_->count("--latency") > 0 || (hasLimit() && sets("demo.latency")))
        simulated.simulation.latency = simulated.demo.latency;
    simulated = ratescope::simulatedProfile(
        std::move(simulated), profilePath(), atHand(),
        "Give one, as in --limit token-bucket:rate=20/s,capacity=11, or find it with `ratescope "
        "probe PROFILE --save`.");
    if (auto& given = simulated.simulation.limit;
        given && hasLimit() && !isDemoJob(simulated.requests))
        given = withOtherKnownLimits(*given, simulated);
    if (const auto note = noteOnUnknownLimits(simulated); !note.empty())
        fmt::print(stderr, "{}\n", note);
    return withRowsRead(std::move(simulated), profilePath(), atHand());
}

} // namespace ratescope
