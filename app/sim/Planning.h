#pragma once

#include "ui/window/MainWindow.h"

namespace ratescope {

class History;
class RunController;
class SecretsController;

/// The Plan page: tuning, comparing, and the policy as code.
std::unique_ptr<QObject> addPlanning(MainWindow& window, ProfileDocument& document, RunModel& run,
                                     SecretsController& secrets, RunController& runs,
                                     History& history);

} // namespace ratescope
