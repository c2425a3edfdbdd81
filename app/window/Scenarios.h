#pragma once

#include "ui/window/MainWindow.h"

namespace ratescope {

class ProfileController;
class RunController;

/// A profile that shows one thing, and the setting that changes how it ends.
struct Scenario {
    /// In resources/scenarios, without its suffix.
    const char* file;
    std::string_view key;
    std::string_view value;
};

/// In the order of the Library.
std::span<const Scenario> scenarios();

/// The guided scenarios: their list in the Library, and beside the caption of the one that is open
/// a button for its setting and the way to its neighbours.
std::unique_ptr<QObject> addScenarios(MainWindow& window, ProfileDocument& document,
                                      ProfileController& profiles, RunController& runs);

} // namespace ratescope
