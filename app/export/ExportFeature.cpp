#include "app/export/ExportFeature.h"

#include "app/storage/Files.h"
#include "app/window/FileWork.h"
#include "app/window/Recordings.h"
#include "core/provenance/Provenance.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QMenu>
#include <QSettings>

namespace ratescope {
namespace {

class Exporting final : public QObject {
public:
    Exporting(MainWindow& window, ProfileDocument& document, RunModel& run, Recordings& recordings)
        : window_(window), document_(document), run_(run), recordings_(recordings),
          background_(window)
    {
        constexpr auto menu = MainWindow::Menu::Export;
        addRunExport(ExportFormat::Html, "&Report…", Qt::CTRL | Qt::Key_E);
        addRunExport(ExportFormat::Csv, "Attempts as &CSV…", {});
        addRunExport(ExportFormat::JsonLines, "Attempts as &JSON Lines…", {});
        addRunExport(ExportFormat::Har, "Attempts as &HAR…", {});
        // Off at each start, so that one decision does not outlast its reason.
        withBodies_ =
            window_.addCommand(menu, "exportBodies", "Include response &bodies", {}, [] {});
        withBodies_->setCheckable(true);
        window_.menu(menu).addSeparator();
    }

private:
    void addRunExport(ExportFormat format, const QString& text, const QKeySequence& shortcut)
    {
        auto* action = window_.addCommand(
            MainWindow::Menu::Export, "export " + qt(nameOf(format)), text, shortcut,
            [this, format] { window_.attempt([&] { saveRun(format); }); });
        action->setEnabled(false);
        connect(&run_, &RunModel::stateChanged, this,
                [this, action] { action->setEnabled(run_.state() >= RunState::Finished); });
    }

    void saveRun(ExportFormat format)
    {
        const auto store = run_.wholeRun();
        const auto path = chooseExportPath(&window_, document_, store->info().profile, format);
        if (path.isEmpty() || store != run_.wholeRun())
            return;
        // Only the recording has headers and bodies, and a simulation has none.
        const bool withBodies = withBodies_->isChecked();
        const bool wantsDetails =
            store->info().kind != RunKind::Simulated &&
            (format == ExportFormat::Har ||
             (format == ExportFormat::Html && withBodies && store->summary().progress.failed > 0));
        const auto recording = wantsDetails ? recordings_.currentFile() : QString();
        background_.start("Writing " + path, [this, store, format, path, recording,
                                              withBodies](const FileWork::Report& report) {
            auto run = storedRun(store);
            run.withBodies = withBodies;
            // A report goes through the run once for its figures and once for its
            // charts.
            const auto toRead =
                static_cast<double>(store->rows().size()) * (format == ExportFormat::Html ? 2 : 1);
            double read = 0;
            run.read = [&, whole = run.read](const auto& take) {
                whole([&](const RunBatch& batch) {
                    take(batch);
                    read += static_cast<double>(batch.attempts.size());
                    report(std::min(read / std::max(toRead, 1.0), 1.0));
                });
            };
            if (!recording.isEmpty())
                run.detail = recordedRun(recording).detail;
            exportRun(run, format, path);
            return [this, format, path] { announceExport(window_, format, path); };
        });
    }

    MainWindow& window_;
    ProfileDocument& document_;
    RunModel& run_;
    Recordings& recordings_;
    FileWork background_;
    QAction* withBodies_ = nullptr;
};

} // namespace

QString chooseExportPath(QWidget* parent, const ProfileDocument& document, const Profile& subject,
                         ExportFormat format)
{
    const auto suffix = qt(suffixOf(format));
    QSettings settings;
    const QFileInfo saved(document.path());
    const auto folder =
        settings.value("export/folder", saved.exists() ? saved.path() : QDir::homePath())
            .toString();
    auto name = saved.exists() ? saved.baseName().toStdString() : document.profile().name;
    if (!areOneSubject(subject, document.profile()))
        name = describeTarget(subject);
    QFileDialog dialog(parent, "Export",
                       unusedPath(folder, fileNameFor(name.empty() ? "ratescope" : name),
                                  "." + suffix.toStdString()),
                       "*." + suffix);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    settings.setValue("export/folder", QFileInfo(dialog.selectedFiles().first()).path());
    return dialog.selectedFiles().first();
}

void announceExport(MainWindow& window, ExportFormat format, const QString& path)
{
    window.note("Saved " + path);
    if (format == ExportFormat::Html)
        window.banner().inform(
            "Saved " + path, {{"Open in the browser",
                               [path] { QDesktopServices::openUrl(QUrl::fromLocalFile(path)); }}});
}

std::unique_ptr<QObject> addExporting(MainWindow& window, ProfileDocument& document, RunModel& run,
                                      Recordings& recordings)
{
    return std::make_unique<Exporting>(window, document, run, recordings);
}

} // namespace ratescope
