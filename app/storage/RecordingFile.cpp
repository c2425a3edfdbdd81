#include "app/storage/RecordingFile.h"

#include "app/storage/Database.h"
#include "app/storage/Destination.h"
#include "app/storage/RecordingTables.h"
#include "core/attempts/Observer.h"
#include "core/profile/Job.h"
#include "core/results/RunStore.h"

#include <QFileInfo>
#include <QTemporaryFile>
#include <QtEndian>

#include <fmt/format.h>

#include <filesystem>

namespace ratescope {
namespace {

/// "RtSc", in the field of SQLite's header that says whose file it is.
constexpr quint32 applicationId = 0x52745363;
constexpr qint64 applicationIdOffset = 68;
constexpr qint64 userVersionOffset = 60;
/// The file is locked only while one batch is read, so that a run that is writing it can go on.
constexpr std::size_t rowsPerBatch = 5000;

/// To a reader, any failure but a lock means that the file is no good.
template <class Read>
auto reading(const QString& path, Read read)
{
    try {
        return read();
    } catch (const FileInUse& error) {
        throw FileInUse(fmt::format("{}: cannot be read: {}", path.toStdString(), error.what()));
    } catch (const std::runtime_error& error) {
        throw InputError(path.toStdString(),
                         fmt::format("the recording is damaged: {}", error.what()));
    }
}

void writing(const QString& path, const std::function<void()>& write)
{
    const auto message = [&](const std::string& cause) {
        return fmt::format("{}: cannot be written: {}", path.toStdString(), cause);
    };
    try {
        write();
    } catch (const FileInUse& error) {
        throw FileInUse(message(error.what()));
    } catch (const SystemError& error) {
        throw SystemError(message(error.what()));
    } catch (const std::filesystem::filesystem_error& error) {
        throw SystemError(message(error.code().message()));
    }
}

/// Through a link, so that the file is replaced and the link stays.
QString placeOf(const QString& path)
{
    const QFileInfo file(path);
    return file.exists() ? file.canonicalFilePath() : file.absoluteFilePath();
}

/// Beside its place, so that renaming can put it there in one step.
std::unique_ptr<QTemporaryFile> draftFor(const QString& path)
{
    auto draft = std::make_unique<QTemporaryFile>(placeOf(path) + ".XXXXXX");
    // Asking for the name makes Qt give the file one.
    if (!draft->open() || draft->fileName().isEmpty())
        throw SystemError(draft->errorString().toStdString());
    return draft;
}

/// Version 1 kept the advertised quota only in its attempts.
void traceQuotaOfVersion1(Observer& observer, RunBatch& batch, bool isLast)
{
    for (const auto& attempt : batch.attempts) {
        if (attempt.quotaRemaining >= 0)
            observer.trace({.limit = attempt.quotaLimit, .remaining = attempt.quotaRemaining},
                           attempt.ended());
    }
    observer.complete(batch, isLast);
}

} // namespace

RecordingFile::RecordingFile(const QString& path) : path_(path)
{
    const auto version = versionOf(path);
    if (!version)
        throw InputError(path.toStdString(), QFileInfo::exists(path)
                                                 ? "is not a RateScope recording"
                                                 : "does not exist");
    version_ = *version;
    if (version_ > recordingVersion)
        throw InputError(path.toStdString(),
                         fmt::format("this recording is version {}, from a newer RateScope; this "
                                     "one reads up to version {}",
                                     version_, recordingVersion));
    database_ = std::make_unique<Database>(path);
    reading(path, [&] {
        database_->transact([&] {
            rows_ = static_cast<std::uint64_t>(database_->number("SELECT max(id) FROM attempts"));
            events_ = static_cast<std::uint64_t>(database_->number("SELECT max(id) FROM events"));
            if (const auto row = database_->first(progressTable(), version_))
                state_ = {.progress = *row, .now = row->now};
        });
    });
}

RecordingFile::RecordingFile(const QString& path, const RunInfo& info) : path_(path)
{
    checkDestination(path, FileKind::Recording);
    writing(path, [&] {
        draft_ = draftFor(path);
        database_ = std::make_unique<Database>(draft_->fileName());
        database_->transact([&] {
            database_->run(QString("PRAGMA application_id = %1").arg(applicationId));
            database_->run(QString("PRAGMA user_version = %1").arg(recordingVersion));
            database_->create(runTable());
            database_->create(progressTable());
            database_->create(attemptsTable());
            database_->create(detailsTable());
            database_->create(eventsTable());
            database_->put(runTable(), 1, info);
            database_->put(progressTable(), 1, {});
        });
        if (!isRecording(path))
            install(*draft_, path);
    });
}

RecordingFile::~RecordingFile() = default;

std::optional<int> RecordingFile::versionOf(const QString& path)
{
    QFile file(path);
    const auto head = QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly)
                          ? file.read(applicationIdOffset + 4)
                          : QByteArray();
    if (!head.startsWith("SQLite format 3") || head.size() < applicationIdOffset + 4 ||
        qFromBigEndian<quint32>(head.constData() + applicationIdOffset) != applicationId)
        return std::nullopt;
    return qFromBigEndian<qint32>(head.constData() + userVersionOffset);
}

void RecordingFile::install(QTemporaryFile& draft, const QString& path)
{
    const auto place = placeOf(path);
    std::filesystem::rename(QFileInfo(draft.fileName()).filesystemFilePath(),
                            QFileInfo(place).filesystemFilePath());
    draft.setAutoRemove(false);
    // SQLite would play the old file's journal into the new one.
    QFile::remove(place + "-journal");
    database_ = std::make_unique<Database>(place);
    path_ = path;
    draft_.reset();
}

void RecordingFile::append(std::span<const RunBatch> batches)
{
    auto rows = static_cast<qint64>(rows_);
    auto events = static_cast<qint64>(events_);
    if (batches.empty())
        return;
    const ProgressRow reached{batches.back().progress, batches.back().now};
    writing(path_, [&] {
        database_->transact([&] {
            for (const auto& batch : batches) {
                for (const auto& [index, detail] : batch.details)
                    database_->put(detailsTable(), rows + 1 + static_cast<qint64>(index),
                                   detail.redacted());
                for (const auto& attempt : batch.attempts)
                    database_->put(attemptsTable(), ++rows, rowOf(attempt, namesIn(batch)));
                for (const auto& [row, attempt] : batch.settled)
                    database_->put(attemptsTable(), static_cast<qint64>(row) + 1,
                                   rowOf(attempt, namesIn(batch)));
                for (const auto& event : batch.events)
                    database_->put(eventsTable(), ++events, rowOf(event));
            }
            database_->put(progressTable(), 1, reached);
        });
        // If this fails, the rows count as unwritten, and a later try writes over them.
        if (draft_ && rows > 0)
            install(*draft_, path_);
    });
    rows_ = static_cast<std::uint64_t>(rows);
    events_ = static_cast<std::uint64_t>(events);
    state_ = {.progress = reached, .now = reached.now};
}

void RecordingFile::continueAt(const QString& path)
{
    if (!draft_ && isRecording(path) && isSameFile(path, path_))
        return;
    checkDestination(path, FileKind::Recording);
    writing(path, [&] {
        const auto copy = draftFor(path);
        // Reading first lets SQLite undo a write that failed half-way.
        database_->run("SELECT count(*) FROM run");
        std::filesystem::copy_file(
            QFileInfo(draft_ ? draft_->fileName() : path_).filesystemFilePath(),
            QFileInfo(copy->fileName()).filesystemFilePath(),
            std::filesystem::copy_options::overwrite_existing);
        install(*copy, path);
    });
}

RunInfo RecordingFile::info() const
{
    return reading(path_, [&] {
        const auto found = database_->first(runTable(), version_);
        if (!found)
            throw InputError("it describes no run");
        return *found;
    });
}

void RecordingFile::read(const BatchSink& take) const
{
    const auto readPart = [&](const auto& table, std::int64_t& done, std::uint64_t last,
                              const auto& takeRow) {
        const auto which = QString("WHERE id > %1 AND id <= %2 ORDER BY id LIMIT %3")
                               .arg(done)
                               .arg(last)
                               .arg(rowsPerBatch);
        done = std::max(done, database_->forEach(table, version_, which, takeRow));
    };
    // The job's order of requests holds, whichever of them ended first.
    const bool namesRequests =
        version_ > 1 && reading(path_, [&] {
            return database_->number("SELECT request IS NOT NULL FROM attempts LIMIT 1") != 0;
        });
    NameKeeper keeper({.requests = namesRequests ? namesOfJob(info().profile).requests
                                                 : std::vector<std::string>()});
    Observer observer({}, true);
    std::int64_t attemptsDone = 0;
    std::int64_t eventsDone = 0;
    for (bool more = true; more;) {
        auto batch = state_;
        batch.attempts.reserve(std::min<std::uint64_t>(rows_, rowsPerBatch));
        reading(path_, [&] {
            readPart(attemptsTable(), attemptsDone, rows_, [&](const AttemptRow& row) {
                batch.attempts.push_back(attemptOf(row, keeper));
            });
            readPart(eventsTable(), eventsDone, events_, [&](const EventRow& row) {
                batch.events.push_back(version_ == 1 ? eventOfVersion1(row) : eventOf(row));
            });
        });
        more = batch.attempts.size() == rowsPerBatch || batch.events.size() == rowsPerBatch;
        if (version_ == 1)
            traceQuotaOfVersion1(observer, batch, !more);
        batch.names = keeper.names();
        take(batch);
    }
}

std::optional<AttemptDetail> RecordingFile::detail(std::uint64_t row) const
{
    return reading(path_, [&] {
        return database_->first(detailsTable(), version_, QString("WHERE id = %1").arg(row + 1));
    });
}

std::shared_ptr<RunStore> loadRecording(const QString& path,
                                        const std::function<void(double)>& report)
{
    const RecordingFile file(path);
    auto store = std::make_shared<RunStore>(file.info());
    const auto total = static_cast<double>(std::max<std::uint64_t>(file.attemptCount(), 1));
    file.read([&](const RunBatch& batch) {
        store->add(batch);
        if (report)
            report(static_cast<double>(store->rows().size()) / total);
    });
    return store;
}

} // namespace ratescope
