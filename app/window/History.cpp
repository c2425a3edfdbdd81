#include "app/window/History.h"

#include "app/window/Recordings.h"
#include "core/base/Units.h"
#include "core/provenance/Provenance.h"
#include "core/results/Summary.h"
#include "core/sim/Comparison.h"
#include "core/tune/Candidates.h"
#include "ui/run/RunName.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"

#include <QDir>

namespace ratescope {
namespace {

/// From the progress alone, since reading every attempt of every run would take too long.
QString outcomeIn(const RecordingFile& recording, RunKind kind)
{
    Summary summary;
    summary.add(recording.reached());
    if (kind != RunKind::Probe)
        return qt(conclusion(summary));
    return qt(counted(recording.attemptCount(), "request") + " in " +
              describeDuration(summary.elapsed) + ".");
}

QString mannerOf(const RunInfo& info)
{
    const auto& policy = info.profile.policy;
    if (info.kind == RunKind::Probe)
        return "A search for its limits";
    if (info.kind != RunKind::Watched)
        return "Policy: " + qt(describePolicy(policy));
    return policy.pacing == Pacing::Off ? "A watch of your program"
                                        : "A watch of your program, paced";
}

EntryList::Entry entryOf(const RecordingFile& recording, const RunInfo& info, const QString& path)
{
    const auto& profile = info.profile;
    auto manner = mannerOf(info);
    if (!profile.name.empty())
        manner += " · " + qt(describeTarget(profile));
    return {subjectOf(info), manner + '\n' + outcomeIn(recording, info.kind), path,
            describeStart(info)};
}

} // namespace

History::History(MainWindow& window, Recordings& recordings)
    : window_(window), recordings_(recordings),
      list_(new EntryList("History", "Each run against a real API is kept here."))
{
    window_.addToLibrary(list_, 1);
    list_->setTickable();
    list_->addButton({"Compare", [this] { compareTicked(); }});
    list_->addEntryAction("Delete…", QKeySequence::Delete,
                          [this](const QString& path) { recordings_.deleteForGood(path); });
    connect(list_, &EntryList::chosen, &recordings_, &Recordings::open);
    connect(&recordings_, &Recordings::filesChanged, this, &History::refresh);
    connect(&window_.page(PageId::Library), &Page::opened, this, &History::refresh);
}

History::Catalogue History::catalogue(const Catalogue& known, const WorkWatcher& watcher)
{
    Catalogue all;
    for (const auto& file : QDir(Recordings::historyFolder())
                                .entryInfoList({"*" + qt(recordingSuffix)}, QDir::Files)) {
        if (!watcher(0))
            break;
        const auto path = file.filePath();
        auto& run = all[path] = {file.lastModified(), file.size(), file.lastModified(), {}};
        if (const auto old = known.find(path); old != known.end() &&
                                               old->second.modified == run.modified &&
                                               old->second.size == run.size) {
            run = old->second;
            continue;
        }
        try {
            const RecordingFile recording(path);
            const auto info = recording.info();
            run.started = startOf(info);
            run.entry = entryOf(recording, info, path);
        } catch (const std::runtime_error& error) {
            run.entry = {file.fileName(), QString(error.what()).remove(path + ": "), path, {}};
            // It may only have been in use.
            run.modified = {};
        }
    }
    return all;
}

void History::refresh()
{
    if (window_.currentPage() != PageId::Library)
        return;
    reader_.request([this, known = catalogue_](const WorkWatcher& watcher) {
        return [this, read = catalogue(known, watcher)] { show(read); };
    });
}

void History::show(const Catalogue& catalogue)
{
    catalogue_ = catalogue;
    std::multimap<QDateTime, EntryList::Entry, std::greater<>> newestFirst;
    qint64 bytes = 0;
    for (const auto& [path, run] : catalogue_) {
        newestFirst.emplace(run.started, run.entry);
        bytes += run.size;
    }
    std::vector<EntryList::Entry> entries;
    entries.reserve(newestFirst.size());
    for (const auto& [started, entry] : newestFirst)
        entries.push_back(entry);
    list_->setEntries(entries,
                      qt(counted(entries.size(), "recording")) + ", " +
                          QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat) +
                          ". Tick two or more to compare them.");
    list_->markCurrent(recordings_.path());
}

void History::compareTicked()
{
    const auto paths = list_->ticked();
    if (paths.size() < 2 || std::cmp_greater(paths.size(), mostContenders))
        return window_.banner().inform(
            QString("Tick from 2 to %1 runs to compare.").arg(mostContenders));
    window_.banner().hide();
    Q_EMIT comparisonRequested(paths);
}

} // namespace ratescope
