#include "app/sim/Tuning.h"

#include "app/platform/AllCores.h"
#include "app/platform/Background.h"
#include "app/sim/SimulatedProfile.h"
#include "app/sim/SimulatedRows.h"
#include "app/window/RunController.h"
#include "app/window/SecretsController.h"
#include "core/provenance/Provenance.h"
#include "core/sim/BestPossible.h"
#include "core/sim/Simulation.h"
#include "core/tune/Candidates.h"
#include "ui/sim/PlanPage.h"
#include "ui/theme/PlainText.h"

#include <QAction>

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::uint64_t tuningSeed = 1;

/// All that a search's result depends on, apart from the policy it starts from.
auto questionOf(const Profile& profile)
{
    return std::tuple(profile.traffic, plausibleApis(profile), profile.simulation.clients,
                      knowsLimit(profile), provenanceOf(profile));
}

class TuningFeature final : public QObject {
public:
    TuningFeature(MainWindow& window, PlanPage& view, QAction& use, ProfileDocument& document,
                  RunModel& run, SecretsController& secrets, RunController& runs)
        : window_(window), view_(view), use_(use), document_(document), run_(run),
          secrets_(secrets), runs_(runs)
    {
        connect(&view_, &PlanPage::searchRequested, this, &TuningFeature::search);
        connect(&view_, &PlanPage::choiceChanged, this, &TuningFeature::offerChoice);
        connect(&view_, &PlanPage::confirmRequested, this, &TuningFeature::confirm);
        connect(&view_, &PlanPage::stopRequested, this, [this] {
            searcher_.cancel();
            view_.showNothing("The search was stopped", {}, {{"Search", [this] { search(); }}});
        });
        connect(&use_, &QAction::triggered, this, [this] { apply(view_.choice()->policy); });
        connect(&searcher_, &Background::progressed, &view_, &PlanPage::showProgress);
        connect(&searcher_, &Background::failed, this, &TuningFeature::showProblem);
        connect(&run_, &RunModel::stateChanged, this,
                [this] { view_.setLiveRunUnderWay(run_.isUnderWay()); });
        view_.setLiveRunUnderWay(run_.isUnderWay());
        // Even with the same question, the policies found keep the last profile's other settings.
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
        const bool inUse = trial && trial->policy == document_.profile().policy;
        use_.setEnabled(trial && !inUse);
        auto& page = window_.page(PageId::Plan);
        if (inUse)
            page.setNextStep("This policy is in use. Confirm it, take its code, or",
                             window_.linkTo(PageId::Run, "Run the job"));
        else
            page.clearNextStep();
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
        return !asked_ || questionOf(*asked_) != questionOf(document_.profile());
    }

    void search()
    {
        searcher_.cancel();
        predictor_.cancel();
        ++confirmation_;
        asked_ = document_.profile();
        try {
            const auto profile =
                simulatedProfile(document_.profile(), document_.path(), secrets_.atHand());
            searcher_.request([this, profile, path = document_.path(), atHand = secrets_.atHand(),
                               goal = view_.goal()](const WorkWatcher& watcher) {
                const auto job = withRowsRead(profile, path, atHand, watcher);
                return [this, job, tuning = tune(job, goal, tuningSeed, watcher, runOnAllCores)] {
                    job_ = job;
                    view_.showTuning(tuning.value_or(Tuning()));
                };
            });
            view_.showSearching();
        } catch (const InputError& error) {
            showProblem(error.what());
        }
    }

    void apply(const Policy& policy)
    {
        if (policy == document_.profile().policy)
            return;
        window_.note(qt(
            fmt::format("Applied {}",
                        fmt::join(assignmentsBetween(document_.profile().policy, policy), ", "))));
        document_.edit("Tuned policy", [&](Profile& profile) { profile.policy = policy; });
        document_.endStep();
    }

    void confirm()
    {
        auto brief = job_;
        brief.policy = view_.choice()->policy;
        const auto& whole = view_.choice()->score;
        brief.caption =
            fmt::format("A short live test of {}, chosen for a job of {}. Simulated, that job "
                        "takes {}; refusals {}, lost calls {}.",
                        describePolicy(brief.policy), counted(brief.traffic.calls, "call"),
                        describeSpread(Measure::Finish, whole[Measure::Finish]),
                        describeSpread(Measure::Refusals, whole[Measure::Refusals]),
                        describeSpread(Measure::Lost, whole[Measure::Lost]));
        brief = confirmingProfile(brief);
        predictor_.request([this, brief](const WorkWatcher& watcher) {
            return [this, brief,
                    score = scoreOverSeeds(brief, tuningSeed, usualSeedCount(brief), watcher)] {
                runLive(brief, {"predicted", score});
            };
        });
    }

    void runLive(const Profile& brief, const Standing& predicted)
    {
        runs_.prepare([this, brief, predicted](const RunController::PlanMaker& makePlan) {
            auto plan = makePlan({}, [&](Profile& profile) {
                profile.policy = brief.policy;
                profile.traffic = brief.traffic;
                // So that the run's report tells what was decided.
                profile.caption = fmt::format(
                    "{} Predicted for this test: {}; refusals {}.", brief.caption,
                    describeSpread(Measure::Finish, predicted.score[Measure::Finish]),
                    describeSpread(Measure::Refusals, predicted.score[Measure::Refusals]));
            });
            // Else the report would show one policy, and the profile and its code another.
            apply(brief.policy);
            const auto number = ++confirmation_;
            view_.showConfirmation(predicted, std::nullopt);
            const auto& live = runs_.start(std::move(plan));
            connect(&live, &LiveRun::batchReady, this,
                    [this, number, calls = brief.traffic.calls](const RunBatch& batch) {
                        if (number == confirmation_)
                            view_.showProgress(static_cast<double>(batch.progress.succeeded +
                                                                   batch.progress.failed) /
                                               calls);
                    });
            connect(&live, &LiveRun::finished, this, [this, brief, predicted, number] {
                if (number == confirmation_)
                    view_.showConfirmation(predicted, measured(brief));
            });
        });
    }

    Standing measured(const Profile& brief) const
    {
        const auto& summary = run_.store().summary();
        Standing standing{.name = "measured", .simulated = false};
        standing.score.add(summary.totals, summary.progress,
                           bestPossibleTime(brief, simulatedApi(brief), tuningSeed));
        return standing;
    }

    MainWindow& window_;
    PlanPage& view_;
    QAction& use_;
    ProfileDocument& document_;
    RunModel& run_;
    SecretsController& secrets_;
    RunController& runs_;
    /// The open profile when the last search began, and that profile as it is simulated.
    std::optional<Profile> asked_;
    Profile job_;
    /// Counts confirmations, so that one that a new search has overtaken is not shown.
    int confirmation_ = 0;
    Background searcher_;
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
