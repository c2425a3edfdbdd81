#pragma once

#include "ui/window/MainWindow.h"

namespace ratescope {

class PlanPage;
class RunController;
class SecretsController;

/// The search for a policy behind the Plan page, and its confirmation by a live run.
/// `use` is the command that takes the choice.
std::unique_ptr<QObject> addTuning(MainWindow& window, PlanPage& view, QAction& use,
                                   ProfileDocument& document, RunModel& run,
                                   SecretsController& secrets, RunController& runs);

} // namespace ratescope
