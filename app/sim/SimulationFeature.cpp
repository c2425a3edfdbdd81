#include "app/platform/Clocks.h"
#include "app/sim/Features.h"
#include "core/secrets/Protection.h"

namespace ratescope {

RunInfo simulatedRunInfo(Profile profile, std::uint64_t seed)
{
    return {RunKind::Simulated, withoutSecrets(std::move(profile)), wallNow(), seed};
}

std::unique_ptr<QObject> addSimulation(Workbench& bench)
{
    auto feature = std::make_unique<QObject>();
    for (const auto add : {addSimulateMode, addComparing, addTuning})
        add(bench, *feature);
    return feature;
}

} // namespace ratescope
