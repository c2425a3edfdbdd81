#include "core/settings/SettingBuilder.h"

namespace ratescope {

std::vector<Setting> simulationSettings()
{
    return {
        settingAt<&Profile::simulation, &SimulationSettings::clients>(
            {.key = "simulation.clients",
             .label = "Clients",
             .help =
                 "Independent clients that each run the whole traffic against one shared limit."},
            countFrom(1, 100'000)),
    };
}

} // namespace ratescope
