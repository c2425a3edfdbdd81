#include "app/program/Workbench.h"

#include "app/audit/AuditFeature.h"
#include "app/export/ExportFeature.h"
#include "app/import/ImportFeature.h"
#include "app/probe/ProbeFeature.h"
#include "app/sim/Planning.h"
#include "app/sim/SimulateMode.h"
#include "app/storage/RecordingFile.h"
#include "app/watch/WatchFeature.h"
#include "app/window/Library.h"
#include "app/window/NextSteps.h"
#include "app/window/Recovery.h"
#include "app/window/Requesting.h"
#include "app/window/Scenarios.h"
#include "app/window/Viewing.h"

#include <QCloseEvent>
#include <QMenu>
#include <QSettings>

namespace ratescope {

Workbench::Workbench()
{
    // Their commands stand in the menus in this order.
    features_.push_back(addExporting(window, document, run, recordings));
    features_.push_back(addRequesting(window, document, run, secrets, recordings, runs));
    features_.push_back(addProbing(window, document, run, runs));
    features_.push_back(addSimulateMode(window, document, run, secrets, runs));
    features_.push_back(addPlanning(window, document, run, secrets, runs, history));
    features_.push_back(addWatching(window, document, run, runs));
    features_.push_back(addAuditing(window));
    features_.push_back(addLibrary(window, document, secrets, profiles));
    features_.push_back(addScenarios(window, document, profiles, runs));
    features_.push_back(addImporting(window, document, secrets, profiles, recordings));
    features_.push_back(addViewing(window, run));
    features_.push_back(addNextSteps(window, document, run));
    features_.push_back(addRecovery(window, document, profiles));

    auto& file = window.menu(MainWindow::Menu::File);
    file.addMenu(&window.menu(MainWindow::Menu::Export));
    file.addSeparator();
    window.addCommand(MainWindow::Menu::File, "quit", "&Quit", Qt::CTRL | Qt::Key_Q,
                      [this] { window.close(); });
    // Last, since with a style sheet in force each widget is styled again whenever it is moved.
    applyAppearance(savedAppearance());
    window.restoreLayout(QSettings().value("window/layout").toMap());

    connect(&profiles, &ProfileController::fileChosen, this, &Workbench::open);
    connect(&window, &MainWindow::filesDropped, this,
            [this](const QStringList& paths) { open(paths.value(0)); });
    connect(&window, &MainWindow::closing, this, [this](QCloseEvent* event) {
        if (!runs.mayAbandon("quit") || !profiles.mayDiscard())
            return event->ignore();
        runs.stopAndWait();
        secrets.waitForKeychain();
        QSettings().setValue("window/layout", window.saveLayout());
    });
}

Workbench::~Workbench()
{
    runs.stopAndWait();
}

void Workbench::open(const QString& path)
{
    if (RecordingFile::isRecording(path))
        recordings.open(path);
    else
        profiles.open(path);
}

} // namespace ratescope
