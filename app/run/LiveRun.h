#pragma once

#include "app/run/Driver.h"

#include <atomic>

namespace ratescope {

class Engine;
class RowFeed;

/// A run against a real server, as seen from the thread that asked for it.
/// Every call returns at once, and signals arrive on that thread.
class LiveRun final : public QObject {
    Q_OBJECT

public:
    /// Called on the worker thread. It may throw.
    using DriverMaker = std::function<std::unique_ptr<Driver>(const RunPlan&, Driver::Outputs)>;

    /// Runs the plan's traffic under its policy or, if one is given, another client such as a
    /// probe. `makeDriver` is for a client whose requests are not the plan's.
    explicit LiveRun(RunPlan plan, std::unique_ptr<Client> client = nullptr,
                     DriverMaker makeDriver = nullptr);
    ~LiveRun() override;

    void start();
    void pause();
    void resume();
    void stop();
    /// Applies the profile's policy, traffic, signal rules and demo settings.
    void applyEdit(const Profile& profile);
    /// Runs `work` on the worker thread, the only place where the client may be touched.
    void post(const std::function<void()>& work);

    const RunPlan& plan() const { return plan_; }

Q_SIGNALS:
    void batchReady(const ratescope::RunBatch& batch);
    /// After the last batch; the client is then left alone. `failure` is empty unless the run
    /// could not go on.
    void finished(const QString& failure);

private:
    void act(const std::function<void(Instant)>& action);

    RunPlan plan_;
    /// Null without rows. The engine and the driver share it, on the worker.
    std::unique_ptr<RowFeed> rows_;
    std::unique_ptr<Client> client_;
    Engine* engine_ = nullptr;
    DriverMaker makeDriver_;
    /// Made, used and destroyed on the worker. Null if the run could not begin.
    std::unique_ptr<Driver> driver_;
    /// The bytes of the batches on their way from the worker.
    std::atomic<std::size_t> untaken_ = 0;
    bool overrun_ = false;
    Mailbox fromWorker_;
    /// Empty until start(), and if no thread could be started.
    std::optional<WorkerThread> worker_;
};

} // namespace ratescope
