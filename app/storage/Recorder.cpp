#include "app/storage/Recorder.h"

#include "app/storage/Files.h"

#include <QFileInfo>
#include <QTemporaryFile>
#include <QTimer>

#include <filesystem>

namespace ratescope {
namespace {

constexpr auto writeInterval = 300ms;
/// While the disk fails, attempts are all kept in memory, but headers and bodies only so far.
constexpr std::size_t mostDetailsHeld = 50'000;

} // namespace

Recorder::Recorder(const QString& path, const std::optional<RunInfo>& info) : path_(path)
{
    worker_.call([&] {
        file_ = info ? std::make_unique<RecordingFile>(path, *info)
                     : std::make_unique<RecordingFile>(path);
    });
}

Recorder::~Recorder()
{
    worker_.call([this] {
        writePending();
        file_.reset();
    });
}

void Recorder::append(RunBatch batch)
{
    worker_.post([this, batch = std::move(batch)]() mutable {
        if (pending_.empty())
            QTimer::singleShot(writeInterval, worker_.context(), [this] { writePending(); });
        pendingDetails_ += batch.details.size();
        if (!failure_.empty() && pendingDetails_ > mostDetailsHeld)
            batch.details.clear();
        pending_.push_back(std::move(batch));
    });
}

void Recorder::flush()
{
    worker_.call([this] {
        writePending();
        if (!failure_.empty())
            throw SystemError(failure_);
    });
}

void Recorder::writePending()
{
    if (pending_.empty() || !failure_.empty())
        return;
    try {
        file_->append(pending_);
        pending_.clear();
        pendingDetails_ = 0;
    } catch (const SystemError& error) {
        failure_ = error.what();
        Q_EMIT failed(error.what());
    }
}

void Recorder::saveAs(const QString& path)
{
    worker_.post([this, path] {
        try {
            // To QFileInfo, any two files that do not exist are equal.
            if (!QFileInfo::exists(path) || QFileInfo(path) != QFileInfo(path_))
                copyTo(path);
            failure_.clear();
            writePending();
            if (failure_.empty())
                Q_EMIT saved(path);
        } catch (const std::runtime_error& error) {
            Q_EMIT failed(error.what());
        }
    });
}

void Recorder::copyTo(const QString& path)
{
    // Reading first lets SQLite undo a write that failed half-way.
    file_->lastState();
    // Copied beside its place and then renamed, so that a failure leaves an older file whole.
    QTemporaryFile copy(path + ".XXXXXX");
    if (!copy.open())
        throw SystemError((path + ": cannot be written: " + copy.errorString()).toStdString());
    const auto temporary = QFileInfo(copy).filesystemAbsoluteFilePath();
    try {
        std::filesystem::copy_file(QFileInfo(path_).filesystemAbsoluteFilePath(), temporary,
                                   std::filesystem::copy_options::overwrite_existing);
        std::filesystem::rename(temporary, QFileInfo(path).filesystemAbsoluteFilePath());
    } catch (const std::filesystem::filesystem_error& error) {
        throw SystemError(path.toStdString() + ": cannot be written: " + error.code().message());
    }
    RecordingFile::removeJournal(path);
    file_ = std::make_unique<RecordingFile>(path);
    path_ = path;
}

void Recorder::fetchDetail(std::uint64_t row,
                           const std::function<void(std::optional<AttemptDetail>)>& deliver)
{
    worker_.post([this, row, deliver] {
        try {
            fromWorker_.post([deliver, detail = findDetail(row)] { deliver(detail); });
        } catch (const InputError& error) {
            Q_EMIT failed(error.what());
        }
    });
}

std::optional<AttemptDetail> Recorder::findDetail(std::uint64_t row) const
{
    auto first = file_->attemptCount();
    if (row < first)
        return file_->detail(row);
    for (const auto& batch : pending_) {
        for (const auto& [index, detail] : batch.details) {
            if (first + index == row)
                return detail.redacted();
        }
        first += batch.attempts.size();
    }
    return std::nullopt;
}

} // namespace ratescope
