#pragma once

#include "app/platform/Background.h"
#include "app/run/LiveRun.h"
#include "ui/window/MainWindow.h"

#include <QPointer>
#include <QTimer>

namespace ratescope {

class Recordings;
class SecretsController;

/// Starts, pauses and stops live runs, and passes edits on to them.
class RunController final : public QObject {
    Q_OBJECT

public:
    RunController(MainWindow& window, ProfileDocument& document, RunModel& run,
                  SecretsController& secrets, Recordings& recordings);

    /// Plans a run of the open profile, or of a copy with `change` made to it. That must leave the
    /// request alone, since consent was given for it. Throws InputError. It owns its data.
    using PlanMaker = std::function<RunPlan(RunOptions, const ProfileDocument::Change& change)>;

    /// Asks for the open profile's missing values and for consent, and then calls back. If anything
    /// is wrong, also with a plan made in the callback, it says so in the window. It sends nothing.
    void prepare(const std::function<void(const PlanMaker&)>& then, Subject subject = Subject::Job);
    /// Shows and records a run of the plan: the engine's, or that of `client`. Edits reach it
    /// only if the plan has the open profile's traffic and policy. The result lives until the next.
    LiveRun& start(RunPlan plan, std::unique_ptr<Client> client = nullptr);
    /// The same for any run. It gets each edit after `adaptEdit`, or none if that is null.
    LiveRun& start(std::unique_ptr<LiveRun> live, ProfileDocument::Change adaptEdit);
    /// Happens by itself when the profile changes.
    void passOnEdit();
    /// What the Run button does.
    void run();
    void stopAndWait();
    /// Asks first if a long run against a real target is under way. False means that it goes on.
    bool mayAbandon(const QString& purpose);
    bool isRunning() const { return running_; }

    /// Adds a command to the Run menu that is off while a run is under way.
    QAction* addStarter(const QString& name, const QString& text, const QKeySequence& shortcut,
                        const std::function<void()>& action);

    /// Lets the Run button do something else, such as simulate. It returns whether it did.
    std::function<bool()> runInstead;
    /// Tests put a fake transport in the real one's place.
    TransportMaker makeTransport;

Q_SIGNALS:
    /// The run has ended, and the model and the recording have all of it.
    void finished();

private:
    /// Reading every row takes too long for the window's thread.
    void checkRowsAndStart(const PlanMaker& makePlan);
    void stopCheckingRows();
    /// Another profile has been opened.
    void leaveRunBehind();
    void setPaused(bool paused);
    void handleFinish(const QString& failure);
    void updateActions();

    MainWindow& window_;
    ProfileDocument& document_;
    RunModel& run_;
    SecretsController& secrets_;
    Recordings& recordings_;
    std::unique_ptr<LiveRun> live_;
    ProfileDocument::Change adaptEdit_;
    bool running_ = false;
    bool checkingRows_ = false;
    QTimer editGap_;
    bool editWaits_ = false;
    QList<QAction*> starters_;
    /// The button that started the run, which loses the focus while it is off.
    QPointer<QWidget> focusBefore_;
    QAction* pause_ = nullptr;
    QAction* stop_ = nullptr;
    Background rowChecker_;
};

} // namespace ratescope
