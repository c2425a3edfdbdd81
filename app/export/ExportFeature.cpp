#include "app/window/Workbench.h"

namespace ratescope {

std::unique_ptr<QObject> addExporting(Workbench& /*bench*/)
{
    return nullptr;
}

} // namespace ratescope
