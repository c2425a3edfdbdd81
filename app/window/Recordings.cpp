#include "app/window/Recordings.h"

#include "app/storage/Files.h"
#include "app/window/ProfileController.h"
#include "app/window/RunController.h"
#include "core/base/Units.h"
#include "ui/run/DetailPane.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"
#include "ui/window/Dialogs.h"
#include "ui/window/EntryList.h"

#include <QAction>
#include <QFileDialog>
#include <QMenu>
#include <QTabWidget>

namespace ratescope {
namespace {

const QString stampFormat = "yyyy-MM-dd_HH-mm-ss_";

QString sizeText(qint64 bytes)
{
    return QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

} // namespace

Recordings::Recordings(Workbench& bench)
    : bench_(bench),
      history_(new EntryList("History", "Each run against a real target is kept here."))
{
    constexpr auto file = MainWindow::Menu::File;
    auto& window = bench_.window;
    auto* keep = window.addCommand(file, "keepRun", "&Keep this run in History", {},
                                   [this] { save(newPathIn(historyFolder())); });
    auto* saveAs = window.addCommand(file, "saveRecording", "Save re&cording as…", {},
                                     [this] { chooseAndSave(); });
    window.menu(file).addSeparator();
    const auto enable = [this, keep, saveAs] {
        saveAs->setEnabled(bench_.run.state() != RunState::Empty);
        keep->setEnabled(saveAs->isEnabled() &&
                         !(isAttached() && path_.startsWith(historyFolder())));
    };
    connect(&window.menu(file), &QMenu::aboutToShow, this, enable);
    connect(&bench_.run, &RunModel::stateChanged, this, enable);
    enable();

    window.libraryTabs().addTab(history_, "History");
    history_->addEntryAction("Delete…", QKeySequence::Delete,
                             [this](const QString& path) { deleteFromHistory(path); });
    connect(history_, &EntryList::chosen, this, &Recordings::open);
    connect(&bench_.run, &RunModel::selectionChanged, this, &Recordings::fetchDetail);
    listHistory();
}

Recordings::~Recordings()
{
    opening_.cancel();
}

QString Recordings::newPathIn(const QString& folder) const
{
    const auto& info = bench_.run.wholeRun()->info();
    const auto& profile = info.profile;
    const QUrl url(qt(profile.request.url));
    const auto name = profile.name.empty() || !url.host().isEmpty()
                          ? (url.host() + url.path()).toStdString()
                          : profile.name;
    const auto job = profile.traffic.duration
                         ? formatDuration(*profile.traffic.duration)
                         : std::to_string(profile.traffic.calls) +
                               (profile.traffic.calls == 1 ? " call" : " calls");
    return stampedPath(folder, (info.kind == RunKind::Probe ? "probe" : job) + " " + name);
}

QString Recordings::stampedPath(const QString& folder, std::string_view name)
{
    return unusedPath(folder,
                      QDateTime::currentDateTime().toString(stampFormat) + fileNameFor(name),
                      recordingSuffix);
}

bool Recordings::isAttached() const
{
    return recorder_ && recorded_.lock() == bench_.run.wholeRun();
}

void Recordings::attach(const QString& path, const std::optional<RunInfo>& info)
{
    recorder_.reset();
    if (path_.startsWith(scratch_.path() + '/'))
        QFile::remove(path_);
    path_.clear();
    recorder_ = std::make_unique<Recorder>(path, info);
    path_ = path;
    recorded_ = bench_.run.wholeRun();
    connect(recorder_.get(), &Recorder::failed, this, [this](const QString& message) {
        bench_.window.banner().complain("The recording failed. " + message,
                                        {{"Save it elsewhere…", [this] { chooseAndSave(); }}});
    });
    connect(recorder_.get(), &Recorder::saved, this, [this](const QString& saved) {
        if (path_.startsWith(scratch_.path() + '/'))
            QFile::remove(path_);
        path_ = saved;
        bench_.note("Saved " + saved);
        listHistory();
    });
}

void Recordings::begin(Place place)
{
    opening_.cancel();
    try {
        attach(newPathIn(place == Place::History ? historyFolder() : scratch_.path()),
               bench_.run.wholeRun()->info());
    } catch (const std::runtime_error& error) {
        bench_.window.banner().complain(QString("This run is not being recorded. ") + error.what(),
                                        {{"Save it elsewhere…", [this] { chooseAndSave(); }}});
    }
    listHistory();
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
    } catch (const SystemError&) {
        // Recorder::failed tells the user, along with the way out.
        return;
    }
    listHistory();
}

void Recordings::recordAfterwards(const QString& path)
{
    const auto run = bench_.run.wholeRun();
    attach(path, run->info());
    run->replay([this](RunBatch batch) { recorder_->append(std::move(batch)); });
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
    bench_.attempt([&] {
        if (!isAttached())
            recordAfterwards(path);
        recorder_->saveAs(path);
    });
}

void Recordings::chooseAndSave()
{
    QFileDialog dialog(&bench_.window, "Save recording", newPathIn(QDir::homePath()),
                       "Recordings (*.ratescope.db)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(qt(recordingSuffix));
    if (dialog.exec() == QDialog::Accepted)
        save(dialog.selectedFiles().first());
}

void Recordings::open(const QString& path)
{
    if (bench_.runs->isRunning())
        return bench_.window.banner().inform("Stop the run before opening a recording.");
    opening_.cancel();
    opening_.start("Opening the recording", [this, path](const FileWork::Report& report) {
        const RecordingFile file(path);
        const auto store = std::make_shared<RunStore>(file.info());
        const auto total = static_cast<double>(std::max<std::uint64_t>(file.attemptCount(), 1));
        file.read([&](const RunBatch& batch) {
            store->add(batch);
            report(static_cast<double>(store->rows().size()) / total);
            return true;
        });
        return [this, path, store] { show(path, store); };
    });
}

void Recordings::show(const QString& path, const std::shared_ptr<RunStore>& store)
{
    bench_.run.show(store);
    attach(path, std::nullopt);
    const auto& info = store->info();
    const auto started = QDateTime::fromMSecsSinceEpoch(info.started.time_since_epoch() / 1ms);
    bench_.window.banner().inform(
        QString("Recording of %1 %2, from %3.")
            .arg(qt(info.profile.request.method), qt(info.profile.request.url).left(120),
                 QLocale().toString(started, QLocale::ShortFormat)),
        {{"Use its settings", [this, profile = info.profile] { bench_.profiles->show(profile); }}});
}

void Recordings::fetchDetail()
{
    const auto row = bench_.run.selection();
    if (!row || !isAttached())
        return;
    recorder_->fetchDetail(*row, [this, row](const std::optional<AttemptDetail>& detail) {
        if (detail && isAttached())
            bench_.window.detailPane().showDetail(*row, *detail);
    });
}

void Recordings::listHistory()
{
    std::vector<EntryList::Entry> entries;
    qint64 total = 0;
    for (const auto& file : QDir(historyFolder())
                                .entryInfoList({"*" + qt(recordingSuffix)}, QDir::Files,
                                               QDir::Name | QDir::Reversed)) {
        const auto stem = file.fileName().chopped(std::ssize(recordingSuffix));
        const auto stamped = QDateTime::fromString(stem.left(stampFormat.size()), stampFormat);
        const auto when = QLocale().toString(stamped.isValid() ? stamped : file.lastModified(),
                                             QLocale::ShortFormat);
        entries.push_back({stamped.isValid() ? stem.mid(stampFormat.size()) : stem,
                           when + " · " + sizeText(file.size()), file.filePath()});
        total += file.size();
    }
    history_->setEntries(entries,
                         qt(counted(entries.size(), "recording")) + ", " + sizeText(total));
    history_->markCurrent(path_);
}

void Recordings::deleteFromHistory(const QString& path)
{
    if (path == path_ && bench_.runs->isRunning())
        return bench_.window.banner().inform("Stop the run before deleting its recording.");
    if (!ask(&bench_.window, "Delete this recording for good?", QFileInfo(path).fileName(),
             {"Delete"}, true))
        return;
    if (path == path_)
        recorder_.reset();
    if (QFile file(path); !file.remove())
        bench_.window.banner().complain(path + ": " + file.errorString());
    listHistory();
}

} // namespace ratescope
