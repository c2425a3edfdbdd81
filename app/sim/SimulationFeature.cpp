#include "app/window/Workbench.h"

namespace ratescope {

std::unique_ptr<QObject> addSimulation(Workbench& /*bench*/)
{
    return nullptr;
}

} // namespace ratescope
