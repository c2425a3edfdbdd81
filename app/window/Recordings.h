#pragma once

#include "app/storage/DataFolder.h"
#include "app/storage/Recorder.h"
#include "app/window/RecordingLoader.h"

#include <QDateTime>
#include <QTemporaryDir>

namespace ratescope {

class ProfileController;

/// The recording behind the run on show, and the files of earlier ones.
class Recordings final : public QObject {
    Q_OBJECT

public:
    enum class Place : std::uint8_t { History, Scratch };

    Recordings(MainWindow& window, RunModel& run, ProfileController& profiles);

    /// Starts a recording for the run that has just been put on show. It never throws: a run
    /// goes on, and can be saved later, even if no file can be made now.
    void begin(Place place);
    void append(const RunBatch& batch);
    void end();

    /// As RecordingLoader::load().
    void open(const QString& path);
    /// The complete file of the run on show, made now if it has none. Throws SystemError.
    QString currentFile();
    /// Of the recording that was last made or opened.
    const QString& path() const { return path_; }
    /// Of an attempt of the run on show. False if that has no recording, and nothing will come.
    bool fetchDetail(Row row, const std::function<void(const AttemptDetail&)>& deliver);
    /// Asks first.
    void deleteForGood(const QString& path);

    static QString historyFolder() { return dataFolder("history"); }
    /// A name that sorts by time.
    static QString stampedPath(const QString& folder, std::string_view name,
                               const QDateTime& started = QDateTime::currentDateTime());

Q_SIGNALS:
    void filesChanged();

private:
    void attach(const QString& path, const std::optional<RunInfo>& info);
    bool isAttached() const;
    void recordAfterwards(const QString& path);
    void save(const QString& path);
    void chooseAndSave();
    void offerToSaveElsewhere(const QString& problem);
    void handleLoaded(const QString& path);
    void showSelectedDetail();
    QString newPathIn(const QString& folder) const;

    MainWindow& window_;
    RunModel& run_;
    ProfileController& profiles_;
    QTemporaryDir scratch_;
    std::unique_ptr<Recorder> recorder_;
    QString path_;
    /// The run that the recorder belongs to. Another feature may have put a different one on show.
    std::weak_ptr<const RunStore> recorded_;
    RecordingLoader loader_{window_, run_};
};

} // namespace ratescope
