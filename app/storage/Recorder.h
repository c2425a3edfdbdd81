#pragma once

#include "app/platform/WorkerThread.h"
#include "app/storage/RecordingFile.h"

namespace ratescope {

/// A recording on a thread of its own, so that neither sending nor drawing waits for the disk.
class Recorder final : public QObject {
    Q_OBJECT

public:
    /// With `info`, starts a new recording; without, opens one. Throws as RecordingFile does.
    explicit Recorder(const QString& path, const std::optional<RunInfo>& info = std::nullopt);
    ~Recorder() override;

    /// On disk within a fraction of a second.
    void append(RunBatch batch);
    /// Waits for the disk. Throws SystemError if anything is not on it.
    void flush();
    /// Writes the whole run so far to `path`, even after a failure, and records there from then on.
    void saveAs(const QString& path);

    /// `deliver` is called on this object's thread.
    void fetchDetail(std::uint64_t row,
                     const std::function<void(std::optional<AttemptDetail>)>& deliver);

Q_SIGNALS:
    void failed(const QString& message);
    void saved(const QString& path);

private:
    // These run on the worker, which alone touches the members below.
    void writePending();
    void copyTo(const QString& path);
    std::optional<AttemptDetail> findDetail(std::uint64_t row) const;

    std::unique_ptr<RecordingFile> file_;
    QString path_;
    std::vector<RunBatch> pending_;
    std::size_t pendingDetails_ = 0;
    std::string failure_;
    Mailbox fromWorker_;
    WorkerThread worker_{"recorder"};
};

} // namespace ratescope
