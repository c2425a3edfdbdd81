#pragma once

#include "app/window/History.h"
#include "app/window/ProfileController.h"
#include "app/window/Recordings.h"
#include "app/window/RunController.h"
#include "app/window/SecretsController.h"

namespace ratescope {

/// Puts the window together. Each controller and feature is handed the parts that it needs, and
/// adds its own commands and panels.
class Workbench final : public QObject {
public:
    Workbench();
    ~Workbench() override;

    /// A profile, a recording, or something to import.
    void open(const QString& path);

    ProfileDocument document;
    RunModel run;
    MainWindow window{document, run};
    SecretsController secrets{window, document};
    ProfileController profiles{window, document, secrets};
    Recordings recordings{window, run, profiles};
    History history{window, recordings};
    RunController runs{window, document, run, secrets, recordings};

private:
    std::vector<std::unique_ptr<QObject>> features_;
};

} // namespace ratescope
