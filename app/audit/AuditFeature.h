#pragma once

#include "ui/window/MainWindow.h"

namespace ratescope {

/// The Audit tab of the Client page, which must have been given its content's maker.
std::unique_ptr<QObject> addAuditing(MainWindow& window);

} // namespace ratescope
