#pragma once

#include "ui/window/MainWindow.h"

namespace ratescope {

class ProfileController;
class SecretsController;

/// The Library's list of the folder of profiles.
std::unique_ptr<QObject> addLibrary(MainWindow& window, ProfileDocument& document,
                                    SecretsController& secrets, ProfileController& profiles);

} // namespace ratescope
