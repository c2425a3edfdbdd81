#include "app/window/Workbench.h"

namespace ratescope {

std::unique_ptr<QObject> addImporting(Workbench& /*bench*/)
{
    return nullptr;
}

} // namespace ratescope
