#pragma once

#include "core/attempts/RunBatch.h"
#include "core/results/RunInfo.h"

#include <QString>

class QTemporaryFile;

namespace ratescope {

class Database;
class RunStore;

inline constexpr int recordingVersion = 2;
inline constexpr std::string_view recordingSuffix = ".ratescope.db";

/// One run in one SQLite file. Use an instance from one thread only. Reading throws InputError and
/// writing SystemError; either throws FileInUse.
class RecordingFile {
public:
    /// Opens an existing recording, as far as it has got. It may still be being written.
    explicit RecordingFile(const QString& path);
    /// Starts a new one that only its owner can read. An older recording at `path` stays until
    /// there is an attempt to put in its place. Throws as checkDestination() too.
    RecordingFile(const QString& path, const RunInfo& info);
    ~RecordingFile();
    RecordingFile(const RecordingFile&) = delete;
    RecordingFile& operator=(const RecordingFile&) = delete;

    /// Nothing if the file is not a recording.
    static std::optional<int> versionOf(const QString& path);
    static bool isRecording(const QString& path) { return versionOf(path).has_value(); }

    /// All or nothing.
    void append(std::span<const RunBatch> batches);
    /// Copies the recording to `path`, and goes on there. Throws as checkDestination() too.
    void continueAt(const QString& path);

    RunInfo info() const;
    std::uint64_t attemptCount() const { return rows_; }
    /// The progress and the time that the run reached.
    const RunBatch& reached() const { return state_; }
    /// Hands over the whole run in order. Details stay on disk.
    void read(const BatchSink& take) const;
    /// Rows count from zero.
    std::optional<AttemptDetail> detail(std::uint64_t row) const;

private:
    /// Puts `draft` in the place of whatever is at `path`, and goes on there.
    void install(QTemporaryFile& draft, const QString& path);

    QString path_;
    /// Where the recording is made while `path_` still holds an older one.
    std::unique_ptr<QTemporaryFile> draft_;
    std::unique_ptr<Database> database_;
    int version_ = recordingVersion;
    std::uint64_t rows_ = 0;
    std::uint64_t events_ = 0;
    /// The progress and time reached, without attempts or events.
    RunBatch state_;
};

/// `report` is told the share read so far, and may throw to stop the reading.
std::shared_ptr<RunStore> loadRecording(const QString& path,
                                        const std::function<void(double)>& report = {});

} // namespace ratescope
