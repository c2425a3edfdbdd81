#include "app/watch/WatchFeature.h"

#include "app/watch/WatchRun.h"
#include "ui/client/ClientPage.h"
#include "ui/client/CommandEditor.h"
#include "ui/client/WatchPanel.h"
#include "ui/client/WatchStage.h"
#include "ui/theme/PlainText.h"

#include <QAction>

#include <mutex>

namespace ratescope {
namespace {

/// The window keeps every attempt, so a watch there ends at about a gigabyte.
constexpr std::uint32_t mostAttemptsInWindow = 10'000'000;

/// The end of what a command has printed. It may print faster than a window can show.
class OutputTail {
public:
    void add(const QByteArray& bytes)
    {
        constexpr qsizetype bytesKept = 32 << 10;
        const std::scoped_lock lock(mutex_);
        bytes_ = (bytes_ + bytes).right(bytesKept);
        hasNews_ = true;
    }

    std::optional<QString> takeIfChanged()
    {
        const std::scoped_lock lock(mutex_);
        return std::exchange(hasNews_, false) ? std::optional(QString::fromUtf8(bytes_))
                                              : std::nullopt;
    }

private:
    std::mutex mutex_;
    QByteArray bytes_;
    bool hasNews_ = false;
};

Profile boundedForWindow(Profile watched)
{
    auto& budget = watched.policy.runAttempts;
    budget = budget.value_or(mostAttemptsInWindow);
    return watched;
}

class WatchFeature final : public QObject {
public:
    WatchFeature(MainWindow& window, ProfileDocument& document, RunModel& run, RunController& runs)
        : window_(window), document_(document), run_(run), runs_(runs),
          action_(runs.addStarter("watch", "&Watch", Qt::CTRL | Qt::Key_J, [this] { watch(); }))
    {
        explainWithShortcut(*action_, "Chart the requests of your own program");
        page().setPrimary(action_);
        page().setContent([this] { return makePage(); });
        connect(&runs_, &RunController::finished, this, &WatchFeature::handleFinish);
        connect(&run_, &RunModel::replaced, this, [this] {
            page().clearNextStep();
            if (panel_)
                panel_->showOutput({});
        });
        outputTimer_.setInterval(200ms);
        connect(&outputTimer_, &QTimer::timeout, this, &WatchFeature::showOutput);
    }

    ~WatchFeature() override { runs_.stopAndWait(); }

private:
    Page& page() const { return window_.page(PageId::Client); }

    QWidget* makePage()
    {
        panel_ = new WatchPanel(document_);
        stage_ =
            new WatchStage(run_, window_.runView().makePlace(RunView::Extent::ChartsAndAttempts),
                           [this] { action_->trigger(); });
        connect(&panel_->command(), &CommandEditor::returnPressed, action_, &QAction::trigger);
        connect(panel_, &WatchPanel::choicesChanged, &runs_, &RunController::passOnEdit);
        auto* content = new ClientPage;
        content->addPart("Watch", panel_, stage_);
        return content;
    }

    void watch()
    {
        page().content();
        window_.reveal(*panel_);
        WatchSetup setup;
        try {
            setup.port = panel_->port();
            setup.command = {panel_->command().words(), panel_->command().folder()};
            if (!setup.command.words.isEmpty())
                UserCommand::check(setup.command);
        } catch (const InputError& error) {
            return panel_->command().showProblem(qt(capitalised(error.what())) + ".");
        }
        runs_.prepare([this, setup](const auto& makePlan) { start(makePlan, setup); },
                      Subject::OriginOnShow);
    }

    void start(const RunController::PlanMaker& makePlan, WatchSetup setup)
    {
        auto plan = makePlan({.kind = RunKind::Watched}, [this](Profile& agreed) {
            auto open = document_.profileOf(Subject::RequestOnShow);
            open.found = document_.aimedProfile().found;
            agreed = boundedForWindow(watchedProfile(std::move(open), {}, panel_->choices()));
        });
        output_ = std::make_shared<OutputTail>();
        setup.command.onOutput = [output = output_](const auto& bytes) { output->add(bytes); };
        setup.onListening = [this](const std::string& url) {
            QMetaObject::invokeMethod(this, [this, url] {
                url_ = qt(url);
                showAddress();
            });
        };
        const auto watched = plan;
        runs_.start(makeWatchRun(std::move(plan), std::move(setup)), [this](Profile& edited) {
            edited = boundedForWindow(withEdit(watched_->info.profile, edited, panel_->choices()));
            watched_->info.profile = edited;
            showAddress();
        });
        watched_ = watched;
        panel_->setWatching(true);
        outputTimer_.start();
    }

    void showAddress()
    {
        if (watched_)
            stage_->showAddress(url_, qt(describeWay(*watched_)));
    }

    void showOutput()
    {
        if (const auto text = output_->takeIfChanged())
            panel_->showOutput(*text);
    }

    void handleFinish()
    {
        if (!std::exchange(watched_, std::nullopt))
            return;
        outputTimer_.stop();
        showOutput();
        panel_->setWatching(false);
        stage_->showAddress({}, {});
        if (run_.summary().totals.count(Outcome::Throttled) > 0 && !panel_->choices().paces)
            page().setNextStep("Your program was throttled.", {"Watch it again, paced", [this] {
                                                                   panel_->setPacing();
                                                                   action_->trigger();
                                                               }});
    }

    MainWindow& window_;
    ProfileDocument& document_;
    RunModel& run_;
    RunController& runs_;
    QAction* action_;
    WatchPanel* panel_ = nullptr;
    WatchStage* stage_ = nullptr;

    /// Of the watch under way, with its edits.
    std::optional<RunPlan> watched_;
    QString url_;
    std::shared_ptr<OutputTail> output_;
    QTimer outputTimer_;
};

} // namespace

std::unique_ptr<QObject> addWatching(MainWindow& window, ProfileDocument& document, RunModel& run,
                                     RunController& runs)
{
    return std::make_unique<WatchFeature>(window, document, run, runs);
}

} // namespace ratescope
