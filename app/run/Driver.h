#pragma once

#include "app/platform/Clocks.h"
#include "app/platform/Platform.h"
#include "app/platform/WorkerThread.h"
#include "app/run/RunPlan.h"
#include "core/attempts/Observer.h"
#include "core/attempts/RunBatch.h"

#include <QTimer>

namespace ratescope {

class DemoApi;

/// Drives a Client on the real clock, and hands on what happens in batches. It lives on the worker
/// thread and never blocks it. What a Send means on the wire is for each kind of driver to say.
class Driver : public QObject {
public:
    struct Outputs {
        std::function<void(RunBatch)> batch;
        /// Called once, after the last batch. The text is empty unless the run could not go on.
        std::function<void(const std::string& failure)> finished;
    };

    /// Lets `action` tell the client something, then acts on whatever follows from it.
    void act(const std::function<void(Instant now)>& action);
    /// Takes on what the run can of an edited profile, and marks that on the run.
    virtual void applyEdit(const Profile& profile, Instant now) = 0;
    void stop();

protected:
    Driver(RunPlan plan, Client& client, Outputs outputs);

    virtual bool hasRoom() const { return true; }
    virtual void launch(const Send& send) = 0;
    /// Whether the run must go on although the client has finished.
    virtual bool isBusy() const = 0;
    virtual void abortAll() = 0;
    /// About 30 times a second.
    virtual void handleTick() = 0;
    /// Adds what only this kind of driver knows.
    virtual void completeBatch(bool isLast) = 0;

    Instant now() const;
    void pump();
    /// After the events that are already waiting, so that the requests they make room for leave
    /// together.
    void pumpSoon();
    /// Lets the client start nothing more. Only the first problem is kept, which is the cause.
    void fail(const std::string& problem);
    /// Makes `edited` the run's profile, with a marker for what differs.
    void noteEdit(Profile edited, Instant now);
    void traceRoom(const DemoApi& api, bool isLast);

    /// With the signals that it gives. `notes` says where each was read, if details are wanted.
    Reply replyOf(const Send& send, const WireResult& result,
                  std::vector<std::string>& notes) const;
    SealedDetail sealDetail(const Attempt& attempt, const WireRequest& request, WireResult result,
                            std::vector<std::string> notes,
                            std::shared_ptr<const Redactor> redactor) const;

    RunPlan plan_;
    Client& client_;
    std::shared_ptr<const Redactor> redactor_;
    Observer observer_;
    RunBatch batch_;

private:
    /// Neither names nor a redactor ever change; new ones take their place.
    struct RedactedNames {
        std::shared_ptr<const RunNames> source;
        std::shared_ptr<const Redactor> redactor;
        std::shared_ptr<const RunNames> result;
    };

    bool canSend() const { return stopping_ || hasRoom(); }
    void think(Thought thought);
    void handleLostThought(const std::string& problem);
    void redactNames();
    void flush();

    Outputs outputs_;
    /// Starts when the first request can leave.
    std::optional<Stopwatch> clock_;
    std::string failure_;
    RedactedNames redactedNames_;
    LevelTrace serverLevels_{RunEvent::Level::Source::Server};
    /// The client waits for an insight that will not come.
    bool thoughtLost_ = false;
    bool pumpDue_ = false;
    bool stopping_ = false;
    bool finished_ = false;

    PreciseTimer wake_;
    QTimer batchTimer_;
    /// Started by the first thought.
    std::optional<WorkerThread> thinker_;
};

} // namespace ratescope
