#pragma once

#include "ui/window/MainWindow.h"

namespace ratescope {

class ProfileController;
class Recordings;
class RunController;
class SecretsController;

/// The window with everything behind it. Each feature is an object that adds its own commands
/// and panels, and finds the others here.
class Workbench final : public QObject {
public:
    Workbench();
    ~Workbench() override;

    /// A profile, a recording, or something to import.
    void open(const QString& path);
    /// Runs `action`. If it throws, shows why in the banner and returns false.
    bool attempt(const std::function<void()>& action);
    /// A passing note in the status bar.
    void note(const QString& text);

    ProfileDocument document;
    RunModel run;
    MainWindow window{document, run};
    std::unique_ptr<SecretsController> secrets;
    std::unique_ptr<ProfileController> profiles;
    std::unique_ptr<Recordings> recordings;
    std::unique_ptr<RunController> runs;

private:
    std::vector<std::unique_ptr<QObject>> features_;
};

Appearance savedAppearance();

/// Where RateScope keeps files of its own. It is made if need be, for its owner alone.
QString dataFolder(const QString& name);

// The features that no other needs to reach.
std::unique_ptr<QObject> addProbing(Workbench& bench);
std::unique_ptr<QObject> addSimulation(Workbench& bench);
std::unique_ptr<QObject> addLibrary(Workbench& bench);
std::unique_ptr<QObject> addScenarios(Workbench& bench);
std::unique_ptr<QObject> addImporting(Workbench& bench);
std::unique_ptr<QObject> addExporting(Workbench& bench);
std::unique_ptr<QObject> addViewing(Workbench& bench);
std::unique_ptr<QObject> addRecovery(Workbench& bench);

} // namespace ratescope
