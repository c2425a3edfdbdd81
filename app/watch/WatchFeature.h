#pragma once

#include "app/window/RunController.h"

namespace ratescope {

/// The Client page, and the command that watches the user's program there.
std::unique_ptr<QObject> addWatching(MainWindow& window, ProfileDocument& document, RunModel& run,
                                     RunController& runs);

} // namespace ratescope
