#include "app/window/RunController.h"

#include "app/secrets/Surroundings.h"
#include "app/window/Recordings.h"
#include "app/window/SecretsController.h"
#include "core/profile/RowTraffic.h"
#include "ui/editors/RequestBar.h"
#include "ui/window/Banner.h"
#include "ui/window/Dialogs.h"

#include <QAction>
#include <QEventLoop>
#include <QMenu>
#include <QToolButton>

namespace ratescope {
namespace {

/// Each edit leaves a marker on the charts, and a held slider makes dozens a second.
constexpr auto gapBetweenEdits = 350ms;

} // namespace

RunController::RunController(MainWindow& window, ProfileDocument& document, RunModel& run,
                             SecretsController& secrets, Recordings& recordings)
    : window_(window), document_(document), run_(run), secrets_(secrets), recordings_(recordings)
{
    constexpr auto menu = MainWindow::Menu::Run;
    auto* runAction =
        window_.addCommand(menu, "run", "&Run", Qt::CTRL | Qt::Key_R, [this] { this->run(); });
    starters_.push_back(runAction);
    pause_ = window_.addCommand(menu, "pause", "&Pause", Qt::CTRL | Qt::Key_P,
                                [this] { setPaused(run_.state() == RunState::Running); });
    stop_ = window_.addCommand(menu, "stop", "&Stop", Qt::CTRL | Qt::Key_Period,
                               [this] { checkingRows_ ? stopCheckingRows() : live_->stop(); });
    window_.menu(menu).addSeparator();
    explainWithShortcut(*runAction, "Make the calls");
    explainWithShortcut(*pause_, "Send nothing, and stop the clock of waits and deadlines");
    explainWithShortcut(*stop_, "End the run at once");

    window_.page(PageId::Run).setPrimary(runAction);
    auto& bar = window_.requestBar();
    for (const auto& [action, icon] : {std::pair(stop_, Icon::Stop), {pause_, Icon::Pause}}) {
        action->setIcon(iconOf(icon));
        auto* button = buttonFor(action);
        bar.insertAfterUrl(button);
        connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    }

    editGap_.setSingleShot(true);
    editGap_.setInterval(gapBetweenEdits);
    connect(&document_, &ProfileDocument::changed, this, &RunController::passOnEdit);
    connect(&editGap_, &QTimer::timeout, this, [this] {
        if (editWaits_)
            passOnEdit();
    });
    connect(&document_, &ProfileDocument::loaded, this, &RunController::leaveRunBehind);
    connect(&rowChecker_, &Background::progressed, this, [this](double done) {
        window_.banner().setText(QString("Checking the rows: %1%").arg(qRound(done * 100)));
    });
    connect(&rowChecker_, &Background::failed, this, [this](const QString& problem) {
        stopCheckingRows();
        window_.banner().complain("Nothing was sent. " + problem);
    });
    updateActions();
}

QAction* RunController::addStarter(const QString& name, const QString& text,
                                   const QKeySequence& shortcut,
                                   const std::function<void()>& action)
{
    auto* starter = window_.addCommand(MainWindow::Menu::Run, name, text, shortcut, action);
    starters_.push_back(starter);
    return starter;
}

void RunController::prepare(const std::function<void(const PlanMaker&)>& then, Subject subject)
{
    stopCheckingRows();
    if (auto* editor = qobject_cast<QWidget*>(document_.editorWithProblem())) {
        window_.banner().complain("Nothing was sent. " + document_.problem());
        return window_.reveal(*editor);
    }
    window_.banner().hide();
    secrets_.resolve(subject, [this, then, subject,
                               shown = document_.shownIndex()](const Resolution& variables) {
        // The values and the consent are for the request that was on show at first.
        if (running_ || (subject != Subject::Job && shown != document_.shownIndex()))
            return;
        // Kept as it is now: a dialog in the callback gives another profile time to be opened.
        const PlanMaker plan =
            [agreed = document_.profileOf(subject), folder = folderOf(document_.path()), variables,
             transport = makeTransport](RunOptions options, const ProfileDocument::Change& change) {
                auto profile = agreed;
                if (change)
                    change(profile);
                options.makeTransport = transport;
                return planRun(profile, variables, folder, freshSeed(), options);
            };
        try {
            then(plan);
        } catch (const InputError& error) {
            if (error.field() != "URL")
                return window_.banner().complain(QString("Nothing was sent. ") + error.what());
            window_.requestBar().showUrlProblem(
                QString::fromStdString("The URL " + error.problem() + "."));
            window_.requestBar().focusUrl();
        }
    });
}

LiveRun& RunController::start(RunPlan plan, std::unique_ptr<Client> client)
{
    const auto& open = document_.profile();
    const auto& planned = plan.info.profile;
    const bool followsEdits = !plan.boundedPolicy && planned.policy == open.policy &&
                              planned.traffic.firstRows == open.traffic.firstRows &&
                              planned.traffic == withRowsOf(planned.traffic, open.traffic) &&
                              plan.details != Details::AllWithBodies;
    return start(std::make_unique<LiveRun>(std::move(plan), std::move(client)),
                 followsEdits ? [](Profile&) {} : ProfileDocument::Change());
}

LiveRun& RunController::start(std::unique_ptr<LiveRun> live, ProfileDocument::Change adaptEdit)
{
    stopAndWait();
    // Before the run is on show, which may switch off the button that has it.
    focusBefore_ = window_.focusWidget();
    const auto& plan = live->plan();
    run_.show(std::make_shared<RunStore>(plan.info), RunState::Running);
    recordings_.begin(plan.demo || plan.details == Details::AllWithBodies
                          ? Recordings::Place::Scratch
                          : Recordings::Place::History);

    live_ = std::move(live);
    adaptEdit_ = std::move(adaptEdit);
    connect(live_.get(), &LiveRun::batchReady, this, [this](const RunBatch& batch) {
        recordings_.append(batch);
        run_.add(batch);
    });
    connect(live_.get(), &LiveRun::finished, this, &RunController::handleFinish);
    live_->start();
    running_ = true;
    document_.setLive(adaptEdit_ != nullptr);
    updateActions();
    if (focusBefore_ && !focusBefore_->isEnabled())
        window_.findChild<QWidget*>("pause button")->setFocus();
    return *live_;
}

void RunController::run()
{
    window_.showPage(PageId::Run);
    if (runInstead && runInstead())
        return;
    prepare([this](const PlanMaker& makePlan) {
        if (document_.profile().traffic.rows.empty())
            start(makePlan({}, nullptr));
        else
            checkRowsAndStart(makePlan);
    });
}

void RunController::checkRowsAndStart(const PlanMaker& makePlan)
{
    window_.banner().inform("Checking the rows");
    checkingRows_ = true;
    updateActions();
    rowChecker_.request([this, makePlan](const WorkWatcher& watcher) {
        return [this, plan = makePlan({.watcher = watcher}, nullptr)] {
            stopCheckingRows();
            start(plan);
        };
    });
}

void RunController::stopCheckingRows()
{
    if (!std::exchange(checkingRows_, false))
        return;
    rowChecker_.cancel();
    window_.banner().hide();
    updateActions();
}

void RunController::passOnEdit()
{
    editWaits_ = editGap_.isActive();
    if (editWaits_ || !running_ || !document_.isLive())
        return;
    auto edited = document_.profile();
    adaptEdit_(edited);
    live_->applyEdit(edited);
    editGap_.start();
}

void RunController::leaveRunBehind()
{
    stopCheckingRows();
    // A run under way is not given up for this. It goes on, under a line that says whose it is.
    if (!running_ && run_.state() != RunState::Empty &&
        run_.store().info().profile != document_.profile())
        run_.show(std::make_shared<RunStore>(), RunState::Empty);
}

void RunController::setPaused(bool paused)
{
    paused ? live_->pause() : live_->resume();
    run_.setState(paused ? RunState::Paused : RunState::Running);
    updateActions();
}

void RunController::stopAndWait()
{
    if (!running_)
        return;
    QEventLoop loop;
    connect(this, &RunController::finished, &loop, &QEventLoop::quit);
    live_->stop();
    loop.exec(QEventLoop::ExcludeUserInputEvents);
}

bool RunController::mayAbandon(const QString& purpose)
{
    if (!running_ || live_->plan().demo || run_.store().now() < Instant{1min})
        return true;
    return ask(&window_, "A run is under way. Stop it and " + purpose + "?",
               "Its attempts so far stay in History.", {"Stop and " + purpose}, true)
        .has_value();
}

void RunController::handleFinish(const QString& failure)
{
    running_ = false;
    recordings_.end();
    run_.setState(RunState::Finished);
    document_.setLive(false);
    if (!failure.isEmpty())
        window_.banner().complain("The run could not go on: " + failure);
    const auto* focus = window_.focusWidget();
    updateActions();
    if (focusBefore_ && focusBefore_->isVisible() && focus && !focus->isEnabled())
        focusBefore_->setFocus();
    Q_EMIT finished();
}

void RunController::updateActions()
{
    for (auto* starter : starters_)
        starter->setEnabled(!running_ && !checkingRows_);
    pause_->setEnabled(running_);
    pause_->setText(run_.state() == RunState::Paused ? "Res&ume" : "&Pause");
    stop_->setEnabled(running_ || checkingRows_);
}

} // namespace ratescope
