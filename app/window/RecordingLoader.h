#pragma once

#include "app/platform/Mailbox.h"
#include "app/window/FileWork.h"

namespace ratescope {

/// Reads a recording off the window's thread. A long one goes on show with its first attempts, and
/// fills in from there. If it is cancelled or turns out damaged, what was on show before returns.
class RecordingLoader final : public QObject {
    Q_OBJECT

public:
    RecordingLoader(MainWindow& window, RunModel& run);
    ~RecordingLoader() override;

    /// Takes the place of any that is still loading.
    void load(const QString& path);
    void cancel();

Q_SIGNALS:
    /// All of it is on show.
    void loaded(const QString& path);

private:
    using Part = std::vector<RunBatch>;

    void stopReading();
    void show(const std::shared_ptr<RunStore>& store, const Part& part, RunState state);

    MainWindow& window_;
    RunModel& run_;
    /// Parts of any earlier reading are dropped.
    std::uint64_t reading_ = 0;
    /// The run that is on show in part, if one is.
    const RunStore* partial_ = nullptr;
    Mailbox parts_;
    FileWork work_{window_};
};

} // namespace ratescope
