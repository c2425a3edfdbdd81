#pragma once

#include "ui/window/MainWindow.h"

namespace ratescope {

class Recordings;
class RunController;
class SecretsController;

/// The Request page: the job's requests and rows, their editor, and Send once.
std::unique_ptr<QObject> addRequesting(MainWindow& window, ProfileDocument& document, RunModel& run,
                                       SecretsController& secrets, Recordings& recordings,
                                       RunController& runs);

} // namespace ratescope
