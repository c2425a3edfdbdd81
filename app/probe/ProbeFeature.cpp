#include "app/window/Workbench.h"

namespace ratescope {

std::unique_ptr<QObject> addProbing(Workbench& /*bench*/)
{
    return nullptr;
}

} // namespace ratescope
