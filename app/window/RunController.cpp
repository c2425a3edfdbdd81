#include "app/window/RunController.h"

#include "app/secrets/Disclosure.h"
#include "app/window/Recordings.h"
#include "app/window/SecretsController.h"
#include "ui/editors/RequestBar.h"
#include "ui/window/Banner.h"
#include "ui/window/Dialogs.h"

#include <QAction>
#include <QEventLoop>
#include <QMenu>
#include <QToolButton>

namespace ratescope {
namespace {

constexpr std::size_t bodyKeptOfOneRequest = 1 << 20;

void explainWithShortcut(QAction& action, const QString& help)
{
    action.setToolTip(help + " (" + action.shortcut().toString(QKeySequence::NativeText) + ")");
}

} // namespace

RunController::RunController(Workbench& bench) : bench_(bench)
{
    constexpr auto menu = MainWindow::Menu::Run;
    auto& window = bench_.window;
    auto* runAction =
        window.addCommand(menu, "run", "&Run", Qt::CTRL | Qt::Key_R, [this] { run(); });
    starters_.push_back(runAction);
    pause_ = window.addCommand(menu, "pause", "&Pause", Qt::CTRL | Qt::Key_P,
                               [this] { setPaused(bench_.run.state() == RunState::Running); });
    stop_ = window.addCommand(menu, "stop", "&Stop", Qt::CTRL | Qt::Key_Period,
                              [this] { live_->stop(); });
    window.menu(menu).addSeparator();
    explainWithShortcut(*runAction, "Make the calls");
    explainWithShortcut(*pause_, "Send nothing, and stop the clock of waits and deadlines");
    explainWithShortcut(*stop_, "End the run at once");

    auto& bar = window.requestBar();
    setStyleProperty(*bar.addButton(runAction), "primary", true);
    bar.addButton(pause_)->setMinimumWidth(window.fontMetrics().horizontalAdvance("Resume") + 34);
    bar.addButton(stop_);
    auto* once =
        addStarter("sendOnce", "Send &once", Qt::CTRL | Qt::Key_Return, [this] { sendOnce(); });
    explainWithShortcut(*once, "Send one request and show its response");
    connect(&bar, &RequestBar::returnPressed, once, &QAction::trigger);

    editDelay_.setSingleShot(true);
    editDelay_.setInterval(350ms);
    connect(&bench_.document, &ProfileDocument::changed, &editDelay_, qOverload<>(&QTimer::start));
    connect(&bench_.document, &ProfileDocument::loaded, this, [this] { followsEdits_ = false; });
    connect(&editDelay_, &QTimer::timeout, this, [this] {
        if (running_ && followsEdits_)
            live_->applyEdit(bench_.document.profile());
    });
    updateActions();
}

QAction* RunController::addStarter(const QString& name, const QString& text,
                                   const QKeySequence& shortcut,
                                   const std::function<void()>& action)
{
    auto* starter = bench_.window.addCommand(MainWindow::Menu::Run, name, text, shortcut, action);
    bench_.window.requestBar().addButton(starter, pause_);
    starters_.push_back(starter);
    return starter;
}

void RunController::prepare(const std::function<void(RunPlan)>& then)
{
    auto& window = bench_.window;
    if (const auto problem = bench_.document.problem(); !problem.isEmpty())
        return window.banner().complain("Nothing was sent. " + problem);
    window.banner().hide();
    bench_.secrets->resolve([this, then, &window](const Resolution& variables) {
        if (running_)
            return;
        try {
            auto plan = planRun(bench_.document.profile(), variables,
                                folderOf(bench_.document.path()), freshSeed());
            if (adjustPlan)
                adjustPlan(plan);
            then(std::move(plan));
        } catch (const InputError& error) {
            if (error.field() != "URL")
                return window.banner().complain(QString("Nothing was sent. ") + error.what());
            window.requestBar().showUrlProblem(
                QString::fromStdString("The URL " + error.problem() + "."));
            window.requestBar().focusUrl();
        }
    });
}

LiveRun& RunController::start(RunPlan plan, std::unique_ptr<Client> client)
{
    stopAndWait();
    const auto& open = bench_.document.profile();
    followsEdits_ = plan.info.profile.policy == open.policy &&
                    plan.info.profile.traffic == open.traffic &&
                    plan.details != Details::AllWithBodies;
    bench_.run.show(std::make_shared<RunStore>(plan.info), RunState::Running);
    bench_.recordings->begin(plan.demo || plan.details == Details::AllWithBodies
                                 ? Recordings::Place::Scratch
                                 : Recordings::Place::History);

    live_ = std::make_unique<LiveRun>(std::move(plan), std::move(client));
    connect(live_.get(), &LiveRun::batchReady, this, [this](const RunBatch& batch) {
        bench_.recordings->append(batch);
        bench_.run.add(batch);
    });
    connect(live_.get(), &LiveRun::finished, this, &RunController::handleFinish);
    live_->start();
    running_ = true;
    focusBefore_ = bench_.window.focusWidget();
    updateActions();
    if (focusBefore_ && !focusBefore_->isEnabled())
        bench_.window.findChild<QWidget*>("pause button")->setFocus();
    return *live_;
}

void RunController::run()
{
    if (!runInstead || !runInstead())
        prepare([this](RunPlan plan) { start(std::move(plan)); });
}

void RunController::sendOnce()
{
    prepare([this](RunPlan plan) {
        auto& profile = plan.info.profile;
        profile.traffic = {};
        profile.checks = {};
        profile.policy.attempts = 1;
        plan.details = Details::AllWithBodies;
        plan.network.bodyKept = bodyKeptOfOneRequest;
        connect(&start(std::move(plan)), &LiveRun::finished, this, [this] {
            if (const auto rows = bench_.run.store().rows().size(); rows > 0)
                bench_.run.select(static_cast<Row>(rows - 1));
        });
    });
}

void RunController::setPaused(bool paused)
{
    paused ? live_->pause() : live_->resume();
    bench_.run.setState(paused ? RunState::Paused : RunState::Running);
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

bool RunController::mayAbandon()
{
    if (!running_ || live_->plan().demo || bench_.run.store().now() < Instant{1min})
        return true;
    return ask(&bench_.window, "A run is under way. Stop it and quit?",
               "Its attempts so far stay in History.", {"Stop and quit"}, true)
        .has_value();
}

void RunController::handleFinish(const QString& failure)
{
    running_ = false;
    bench_.recordings->end();
    bench_.run.setState(RunState::Finished);
    if (!failure.isEmpty())
        bench_.window.banner().complain("The run could not go on: " + failure);
    const auto* focus = bench_.window.focusWidget();
    updateActions();
    if (focusBefore_ && focus && !focus->isEnabled())
        focusBefore_->setFocus();
    Q_EMIT finished();
}

void RunController::updateActions()
{
    for (auto* starter : starters_)
        starter->setEnabled(!running_);
    pause_->setEnabled(running_);
    pause_->setText(bench_.run.state() == RunState::Paused ? "Res&ume" : "&Pause");
    stop_->setEnabled(running_);
}

} // namespace ratescope
