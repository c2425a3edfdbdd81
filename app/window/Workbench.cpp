#include "app/window/Workbench.h"

#include "app/storage/RecordingFile.h"
#include "app/window/ProfileController.h"
#include "app/window/Recordings.h"
#include "app/window/RunController.h"
#include "app/window/SecretsController.h"
#include "ui/window/Banner.h"

#include <QCloseEvent>
#include <QDir>
#include <QMenu>
#include <QSettings>
#include <QStandardPaths>
#include <QStatusBar>

namespace ratescope {

Workbench::Workbench()
{
    secrets = std::make_unique<SecretsController>(*this);
    profiles = std::make_unique<ProfileController>(*this);
    recordings = std::make_unique<Recordings>(*this);
    runs = std::make_unique<RunController>(*this);
    for (const auto add : {addProbing, addSimulation, addLibrary, addScenarios, addImporting,
                           addExporting, addViewing, addRecovery})
        features_.push_back(add(*this));

    auto& file = window.menu(MainWindow::Menu::File);
    file.addMenu(&window.menu(MainWindow::Menu::Export));
    file.addSeparator();
    window.addCommand(MainWindow::Menu::File, "quit", "&Quit", Qt::CTRL | Qt::Key_Q,
                      [this] { window.close(); });
    // Last, since with a style sheet in force each widget is styled again whenever it is moved.
    applyAppearance(savedAppearance());
    window.restoreLayout(QSettings().value("window/layout").toByteArray());

    connect(&window, &MainWindow::filesDropped, this,
            [this](const QStringList& paths) { open(paths.value(0)); });
    connect(&window, &MainWindow::closing, this, [this](QCloseEvent* event) {
        if (!runs->mayAbandon() || !profiles->mayDiscard())
            return event->ignore();
        runs->stopAndWait();
        secrets->waitForKeychain();
        QSettings().setValue("window/layout", window.saveLayout());
    });
}

Workbench::~Workbench()
{
    runs->stopAndWait();
}

void Workbench::open(const QString& path)
{
    if (RecordingFile::isRecording(path))
        recordings->open(path);
    else
        profiles->open(path);
}

bool Workbench::attempt(const std::function<void()>& action)
{
    try {
        action();
        return true;
    } catch (const std::runtime_error& error) {
        window.banner().complain(error.what());
        return false;
    }
}

void Workbench::note(const QString& text)
{
    constexpr int shownMs = 20'000;
    window.statusBar()->showMessage(text, shownMs);
}

Appearance savedAppearance()
{
    for (const auto appearance : {Appearance::Light, Appearance::Dark}) {
        if (QSettings().value("window/appearance") == nameOf(appearance).data())
            return appearance;
    }
    return Appearance::System;
}

QString dataFolder(const QString& name)
{
    auto path = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                "/RateScope/" + name;
    QDir().mkpath(path);
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return path;
}

} // namespace ratescope
