#include "app/window/Recordings.h"

#include "app/storage/Destination.h"
#include "app/storage/Files.h"
#include "app/window/ProfileController.h"
#include "core/base/Units.h"
#include "core/provenance/Provenance.h"
#include "ui/run/DetailPane.h"
#include "ui/run/RunName.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"
#include "ui/window/Dialogs.h"

#include <QAction>
#include <QFileDialog>
#include <QMenu>

namespace ratescope {

Recordings::Recordings(MainWindow& window, RunModel& run, ProfileController& profiles)
    : window_(window), run_(run), profiles_(profiles)
{
    constexpr auto file = MainWindow::Menu::File;
    auto* keep = window_.addCommand(file, "keepRun", "&Keep this run in History", {},
                                    [this] { save(newPathIn(historyFolder())); });
    auto* saveAs = window_.addCommand(file, "saveRecording", "Save re&cording as…", {},
                                      [this] { chooseAndSave(); });
    window_.menu(file).addSeparator();
    const auto enable = [this, keep, saveAs] {
        saveAs->setEnabled(run_.state() != RunState::Empty && run_.state() != RunState::Loading);
        keep->setEnabled(saveAs->isEnabled() &&
                         !(isAttached() && path_.startsWith(historyFolder())));
    };
    connect(&window_.menu(file), &QMenu::aboutToShow, this, enable);
    connect(&run_, &RunModel::stateChanged, this, enable);
    enable();

    connect(&run_, &RunModel::selectionChanged, this, &Recordings::showSelectedDetail);
    connect(&loader_, &RecordingLoader::loaded, this,
            [this](const QString& path) { window_.attempt([&] { handleLoaded(path); }); });
}

QString Recordings::newPathIn(const QString& folder) const
{
    const auto& info = run_.wholeRun()->info();
    const auto& profile = info.profile;
    const QUrl url(qt(profile.requests.front().url));
    const auto name =
        profile.name.empty() || !url.host().isEmpty()
            ? (url.host() + (profile.requests.size() == 1 ? url.path() : "")).toStdString()
            : profile.name;
    const auto job = profile.traffic.duration
                         ? formatDuration(*profile.traffic.duration)
                         : std::to_string(profile.traffic.calls) +
                               (profile.traffic.calls == 1 ? " call" : " calls");
    const auto kind = info.kind == RunKind::Probe     ? "probe"
                      : info.kind == RunKind::Watched ? "watch"
                                                      : job;
    return stampedPath(folder, kind + " " + name, startOf(info));
}

QString Recordings::stampedPath(const QString& folder, std::string_view name,
                                const QDateTime& started)
{
    return unusedPath(folder, started.toString("yyyy-MM-dd_HH-mm-ss_") + fileNameFor(name),
                      recordingSuffix);
}

bool Recordings::isAttached() const
{
    return recorder_ && recorded_.lock() == run_.wholeRun();
}

void Recordings::attach(const QString& path, const std::optional<RunInfo>& info)
{
    recorder_.reset();
    if (path_.startsWith(scratch_.path() + '/'))
        QFile::remove(path_);
    path_.clear();
    recorder_ = std::make_unique<Recorder>(path, info);
    path_ = path;
    recorded_ = run_.wholeRun();
    connect(recorder_.get(), &Recorder::failed, this, [this](const QString& message) {
        offerToSaveElsewhere("The recording failed. " + message);
    });
    connect(recorder_.get(), &Recorder::fellBehind, this,
            [this](const QString& message) { window_.banner().inform(message); });
    connect(recorder_.get(), &Recorder::saved, this, [this](const QString& saved) {
        if (path_.startsWith(scratch_.path() + '/'))
            QFile::remove(path_);
        path_ = saved;
        window_.note("Saved " + saved);
        Q_EMIT filesChanged();
    });
}

void Recordings::offerToSaveElsewhere(const QString& problem)
{
    window_.banner().complain(problem, {{"Save it elsewhere…", [this] { chooseAndSave(); }}});
}

void Recordings::begin(Place place)
{
    loader_.cancel();
    try {
        attach(newPathIn(place == Place::History ? historyFolder() : scratch_.path()),
               run_.wholeRun()->info());
    } catch (const std::runtime_error& error) {
        offerToSaveElsewhere(QString("This run is not being recorded. ") + error.what());
    }
    Q_EMIT filesChanged();
}

void Recordings::append(const RunBatch& batch)
{
    if (isAttached())
        recorder_->append(batch);
}

void Recordings::end()
{
    try {
        if (isAttached())
            recorder_->flush();
    } catch (const FileInUse& error) {
        return offerToSaveElsewhere(error.what());
    } catch (const SystemError&) {
        // Recorder::failed tells the user, along with the way out.
        return;
    }
    Q_EMIT filesChanged();
}

void Recordings::recordAfterwards(const QString& path)
{
    const auto run = run_.wholeRun();
    attach(path, run->info());
    run->replay(
        [this](const RunBatch& batch) { recorder_->append(batch, Recorder::WhenBehind::Queue); });
}

QString Recordings::currentFile()
{
    if (!isAttached())
        recordAfterwards(newPathIn(scratch_.path()));
    recorder_->flush();
    return path_;
}

void Recordings::save(const QString& path)
{
    window_.attempt([&] {
        checkDestination(path, FileKind::Recording);
        if (!isAttached() || recorder_->hasGivenUp())
            recordAfterwards(path);
        recorder_->saveAs(path);
    });
}

void Recordings::chooseAndSave()
{
    QFileDialog dialog(&window_, "Save recording", newPathIn(QDir::homePath()),
                       "Recordings (*.ratescope.db)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(qt(recordingSuffix));
    if (dialog.exec() == QDialog::Accepted && run_.state() != RunState::Loading)
        save(dialog.selectedFiles().first());
}

void Recordings::open(const QString& path)
{
    if (run_.isUnderWay())
        return window_.banner().inform("Stop the run before opening a recording.");
    loader_.load(path);
}

void Recordings::handleLoaded(const QString& path)
{
    attach(path, std::nullopt);
    showSelectedDetail();
    const auto& info = run_.wholeRun()->info();
    window_.banner().inform(
        QString("Recording of %1, from %2.")
            .arg(qt(describeTarget(info.profile)), describeStart(info)),
        {{"Use its settings", [this, profile = info.profile] { profiles_.show(profile); }}});
}

bool Recordings::fetchDetail(Row row, const std::function<void(const AttemptDetail&)>& deliver)
{
    if (!isAttached())
        return false;
    recorder_->fetchDetail(row, [this, deliver](const std::optional<AttemptDetail>& detail) {
        if (detail && isAttached())
            deliver(*detail);
    });
    return true;
}

void Recordings::showSelectedDetail()
{
    if (const auto row = run_.selection()) {
        fetchDetail(*row, [this, row = *row](const AttemptDetail& detail) {
            window_.runView().detailPane().showDetail(row, detail);
        });
    }
}

void Recordings::deleteForGood(const QString& path)
{
    if (path == path_ && run_.isUnderWay())
        return window_.banner().inform("Stop the run before deleting its recording.");
    if (!ask(&window_, "Delete this recording for good?", QFileInfo(path).fileName(), {"Delete"},
             true))
        return;
    if (path == path_)
        recorder_.reset();
    if (QFile file(path); !file.remove())
        window_.banner().complain(path + ": " + file.errorString());
    Q_EMIT filesChanged();
}

} // namespace ratescope
