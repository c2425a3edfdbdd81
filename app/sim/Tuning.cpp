#include "app/sim/Tuning.h"

#include "app/export/ExportFeature.h"
#include "app/platform/AllCores.h"
#include "app/platform/Background.h"
#include "app/sim/SimulatedProfile.h"
#include "app/sim/SimulatedRows.h"
#include "app/storage/Files.h"
#include "app/window/RunController.h"
#include "app/window/SecretsController.h"
#include "core/export/report/PlanReport.h"
#include "core/secrets/Protection.h"
#include "core/sim/BestPossible.h"
#include "core/sim/Simulation.h"
#include "core/tune/Candidates.h"
#include "core/tune/PlanWording.h"
#include "ui/sim/PlanPage.h"
#include "ui/theme/PlainText.h"

#include <QAction>

#include <fmt/format.h>

namespace ratescope {
namespace {

/// The profile without what a plan does not depend on.
Profile questionOf(Profile profile)
{
    profile.name.clear();
    profile.probe = {};
    profile.simulation.on = false;
    return profile;
}

/// So that the report of a confirmation tells what was decided.
std::string captionOf(const PlanPage& view, const Confirmation& confirmation,
                      const Score& predicted)
{
    const auto& outlook = view.tuning().outlook;
    const auto* trial = view.choice();
    auto caption = fmt::format(
        "A live test of the plan for a job of {}. {} This test was predicted to take {}; refusals "
        "{}. The whole job: {}, by {}.",
        counted(view.job().traffic.calls, "call"), describeConfirmation(confirmation, &predicted),
        describeSpread(Measure::Finish, predicted[Measure::Finish]),
        describeSpread(Measure::Refusals, predicted[Measure::Refusals]),
        lowered(planHeadline(outlook, trial)), describeTrial(*trial));
    for (const auto& line : planLines(view.job(), outlook, trial))
        caption += fmt::format(" {}: {}", line.label, line.text);
    return caption;
}

class TuningFeature final : public QObject {
public:
    TuningFeature(MainWindow& window, PlanPage& view, QAction& use, ProfileDocument& document,
                  RunModel& run, SecretsController& secrets, RunController& runs)
        : window_(window), view_(view), use_(use), document_(document), run_(run),
          secrets_(secrets), runs_(runs)
    {
        connect(&view_, &PlanPage::searchRequested, this, &TuningFeature::search);
        connect(&view_, &PlanPage::choiceChanged, this, [this] {
            forgetConfirmation();
            offerChoice();
        });
        connect(&view_, &PlanPage::offerChanged, this, &TuningFeature::predictOffer);
        connect(&view_, &PlanPage::confirmRequested, this, &TuningFeature::confirm);
        connect(&view_, &PlanPage::reportRequested, this, &TuningFeature::exportReport);
        connect(&view_, &PlanPage::stopRequested, this, [this] {
            searcher_.cancel();
            view_.showNothing("The search was stopped", {}, {{"Search", [this] { search(); }}});
        });
        connect(&use_, &QAction::triggered, this, &TuningFeature::apply);
        connect(&searcher_, &Background::progressed, &view_, &PlanPage::showProgress);
        connect(&searcher_, &Background::failed, this, &TuningFeature::showProblem);
        connect(&run_, &RunModel::stateChanged, this,
                [this] { view_.setLiveRunUnderWay(run_.isUnderWay()); });
        view_.setLiveRunUnderWay(run_.isUnderWay());
        connect(&run_, &RunModel::replaced, this, &TuningFeature::followRun);
        // An equal profile in another folder has other rows.
        connect(&document_, &ProfileDocument::loaded, this, [this] { asked_.reset(); });
        connect(&document_, &ProfileDocument::changed, this, &TuningFeature::follow);
        connect(&window_.page(PageId::Plan), &Page::opened, this, &TuningFeature::follow);
    }

private:
    void follow()
    {
        if (window_.currentPage() == PageId::Plan && isOutdated())
            search();
        offerChoice();
    }

    void offerChoice()
    {
        const auto* trial = isOutdated() ? nullptr : view_.choice();
        const bool inUse = trial && plannedWith(*trial) == document_.profile();
        use_.setEnabled(trial && !inUse);
        auto& page = window_.page(PageId::Plan);
        if (inUse)
            page.setNextStep("This policy is in use. Confirm it, take its code, or",
                             window_.linkTo(PageId::Run, "Run the job"));
        else
            page.clearNextStep();
    }

    Profile plannedWith(const Trial& trial) const
    {
        return plannedProfile(document_.profile(), view_.tuning().outlook, trial.policy);
    }

    void showProblem(const QString& problem)
    {
        if (knowsLimit(document_.aimedProfile()))
            view_.showNothing("No plan yet", problem);
        else
            view_.showNothing("A plan needs the API's limits", problem,
                              {window_.linkTo(PageId::Limits, "Go to Limits")});
    }

    bool isOutdated() const
    {
        if (!asked_)
            return true;
        const auto then = questionOf(*asked_);
        const auto now = questionOf(document_.profile());
        // Confirm hides the secrets before it sends. Finding them is too slow for every keystroke.
        return then != now && (window_.currentPage() != PageId::Plan ||
                               withoutSecrets(then) != withoutSecrets(now));
    }

    void search()
    {
        searcher_.cancel();
        asked_ = document_.profile();
        try {
            const auto profile =
                simulatedProfile(document_.profile(), document_.path(), secrets_.atHand());
            searcher_.request([this, profile, path = document_.path(), atHand = secrets_.atHand(),
                               goal = view_.goal(),
                               atOnce = view_.atOnce()](const WorkWatcher& watcher) {
                const auto job = withRowsRead(profile, path, atHand, watcher);
                return
                    [this, job, goal, outlook = outlookOf(job, atOnce, windowPlanSeed, watcher)] {
                        if (outlook)
                            tryPolicies(job, *outlook, goal);
                    };
            });
            view_.showSearching();
        } catch (const InputError& error) {
            showProblem(error.what());
        }
    }

    void tryPolicies(const Profile& job, const Outlook& outlook, Goal goal)
    {
        view_.showOutlook(job, outlook);
        searcher_.request([this, job, outlook, goal](const WorkWatcher& watcher) {
            return
                [this, tuning = tune(job, outlook, goal, windowPlanSeed, watcher, runOnAllCores)] {
                    view_.showTuning(tuning.value_or(Tuning()));
                };
        });
    }

    void apply()
    {
        const auto planned = plannedWith(*view_.choice());
        if (planned == document_.profile())
            return;
        window_.note(
            qt(fmt::format("Now in use: {}, with {} at once", describePolicy(planned.policy),
                           counted(planned.traffic.concurrency, "call"))));
        // Taking the answer does not change the question.
        asked_ = planned;
        document_.edit("Planned policy", [&](Profile& profile) { profile = planned; });
        document_.endStep();
    }

    void exportReport()
    {
        const auto info = simulatedRunInfo(view_.job(), windowPlanSeed);
        const auto& tuning = view_.tuning();
        const auto choice = static_cast<std::size_t>(view_.choice() - tuning.trials.data());
        const auto report = planReport(info, tuning, choice, builtInTemplate);
        window_.attempt([&] {
            const auto path =
                chooseExportPath(&window_, document_, info.profile, ExportFormat::Html);
            if (path.isEmpty())
                return;
            exportText(report, path);
            announceExport(window_, ExportFormat::Html, path);
        });
    }

    void forgetConfirmation()
    {
        predictor_.cancel();
        ++confirmation_;
    }

    void followRun() { view_.setConfirmedRunOnShow(run_.wholeRun() == confirmedRun_.lock()); }

    void predictOffer()
    {
        offerPredictor_.cancel();
        const auto& offer = view_.confirmation();
        if (!offer || offer->profile.traffic.calls == 0)
            return;
        offerPredictor_.request([this, brief = offer->profile](const WorkWatcher& watcher) {
            return [this, score = scoreAsPlanned(brief, windowPlanSeed, watcher)] {
                view_.showPrediction(score);
            };
        });
    }

    void confirm()
    {
        const auto& offer = view_.confirmation();
        if (!offer)
            return;
        predictor_.request([this, test = *offer](const WorkWatcher& watcher) {
            return [this, test, score = scoreAsPlanned(test.profile, windowPlanSeed, watcher)] {
                runLive(test, {"predicted", score});
            };
        });
    }

    void runLive(const Confirmation& test, const Standing& predicted)
    {
        runs_.prepare([this, test, predicted,
                       number = ++confirmation_](const RunController::PlanMaker& makePlan) {
            if (number != confirmation_)
                return;
            auto plan = makePlan({}, [&](Profile& profile) {
                profile.policy = test.profile.policy;
                profile.traffic = test.profile.traffic;
                profile.caption = captionOf(view_, test, predicted.score);
            });
            keepBoundsOffRecord(plan, view_.choice()->policy);
            // Else the report would show one policy, and the profile and its code another.
            apply();
            view_.showConfirmation(test, predicted, std::nullopt);
            const auto& live = runs_.start(std::move(plan));
            confirmedRun_ = run_.wholeRun();
            followRun();
            connect(&live, &LiveRun::batchReady, this,
                    [this, number, calls = test.profile.traffic.calls](const RunBatch& batch) {
                        if (number == confirmation_)
                            view_.showProgress(static_cast<double>(batch.progress.succeeded +
                                                                   batch.progress.failed) /
                                               calls);
                    });
            connect(&live, &LiveRun::finished, this, [this, test, predicted, number] {
                if (number == confirmation_)
                    view_.showConfirmation(test, predicted, measured(test.profile));
            });
        });
    }

    Standing measured(const Profile& brief) const
    {
        const auto& summary = run_.store().summary();
        Standing standing{.name = "measured", .simulated = false};
        standing.score.add(summary.totals, summary.progress,
                           bestPossibleTime(brief, simulatedApi(brief), windowPlanSeed));
        return standing;
    }

    MainWindow& window_;
    PlanPage& view_;
    QAction& use_;
    ProfileDocument& document_;
    RunModel& run_;
    SecretsController& secrets_;
    RunController& runs_;
    /// The open profile when the last search began, with any answer that was taken since.
    std::optional<Profile> asked_;
    /// Counts confirmations, so that one that another choice has overtaken is not shown.
    int confirmation_ = 0;
    std::weak_ptr<const RunStore> confirmedRun_;
    Background searcher_;
    Background offerPredictor_;
    Background predictor_;
};

} // namespace

std::unique_ptr<QObject> addTuning(MainWindow& window, PlanPage& view, QAction& use,
                                   ProfileDocument& document, RunModel& run,
                                   SecretsController& secrets, RunController& runs)
{
    return std::make_unique<TuningFeature>(window, view, use, document, run, secrets, runs);
}

} // namespace ratescope
