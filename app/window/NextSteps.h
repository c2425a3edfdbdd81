#pragma once

#include "ui/window/MainWindow.h"

namespace ratescope {

/// Offers the step that follows from the Limits page and from the Run page.
std::unique_ptr<QObject> addNextSteps(MainWindow& window, ProfileDocument& document, RunModel& run);

} // namespace ratescope
