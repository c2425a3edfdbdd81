#include "app/sim/Comparing.h"

#include "app/export/ExportFeature.h"
#include "app/sim/SimulatedProfile.h"
#include "app/sim/SimulatedRows.h"
#include "app/storage/RecordingFile.h"
#include "app/window/Recordings.h"
#include "app/window/RunController.h"
#include "app/window/SecretsController.h"
#include "core/provenance/Provenance.h"
#include "ui/run/RunName.h"
#include "ui/sim/PlanPage.h"
#include "ui/theme/PlainText.h"

#include <QFileDialog>

namespace ratescope {
namespace {

/// Each is held in memory.
constexpr std::size_t recentRunsOffered = 6;

std::vector<Entrant> entrantsFor(const std::vector<ComparePane::Contender>& contenders,
                                 const Policy& current)
{
    std::vector<Entrant> entrants;
    for (const auto& [name, policy, run] : contenders) {
        if (run)
            entrants.push_back({name.toStdString(), storedRun(run)});
        else
            entrants.push_back({name.toStdString(), policy.value_or(current)});
    }
    return entrants;
}

/// A lane has room for little, so a run names its profile only if that is not the open one.
ComparePane::Contender contenderOf(std::shared_ptr<RunStore> run, const Profile& open)
{
    const auto& info = run->info();
    auto name = qt(policyName(info.profile.policy)) + " on " + describeStart(info);
    if (!areOneSubject(info.profile, open))
        name += ", " + subjectOf(info);
    return {name, std::nullopt, std::move(run)};
}

} // namespace

Comparing::Comparing(MainWindow& window, ProfileDocument& document, RunModel& run,
                     SecretsController& secrets, RunController& runs)
    : window_(window), document_(document), run_(run), secrets_(secrets)
{
    connect(&runs, &RunController::finished, this, &Comparing::rememberRun);
    connect(&document_, &ProfileDocument::changed, this, &Comparing::refresh);
}

QWidget* Comparing::makePane()
{
    pane_ = new ComparePane(document_);
    for (const auto& contender : recent_)
        pane_->offer(contender, false);
    connect(pane_, &ComparePane::shown, this, &Comparing::refresh);
    connect(pane_, &ComparePane::choiceChanged, this, &Comparing::refresh);
    connect(pane_, &ComparePane::recordingRequested, this, &Comparing::addRecording);
    connect(pane_, &ComparePane::reportRequested, this, &Comparing::exportReport);
    for (auto* background : {&comparer_, &files_}) {
        connect(background, &Background::progressed, pane_, &ComparePane::showProgress);
        connect(background, &Background::failed, pane_, &ComparePane::showProblem);
    }
    return pane_;
}

void Comparing::open()
{
    window_.page(PageId::Plan).content();
    window_.reveal(*pane_);
}

void Comparing::rememberRun()
{
    const auto run = std::const_pointer_cast<RunStore>(run_.wholeRun());
    if (run->info().kind != RunKind::Live || run->rows().size() < 2)
        return;
    recent_.push_back(contenderOf(run, document_.profile()));
    if (pane_)
        pane_->offer(recent_.back(), false);
    if (recent_.size() <= recentRunsOffered)
        return;
    if (pane_)
        pane_->withdraw(*recent_.front().run);
    recent_.pop_front();
}

void Comparing::addRecording()
{
    const auto path =
        QFileDialog::getOpenFileName(&window_, "Compare a recording", Recordings::historyFolder(),
                                     "Recordings (*" + qt(recordingSuffix) + ");;All files (*)");
    if (!path.isEmpty())
        load({path});
}

void Comparing::compareRecordings(const QStringList& paths)
{
    window_.page(PageId::Plan).content();
    pane_->clearLanes();
    open();
    load(paths);
}

void Comparing::load(const QStringList& paths)
{
    pane_->showProgress(0);
    files_.request([this, paths](const WorkWatcher& watcher) {
        std::vector<std::shared_ptr<RunStore>> runs;
        for (const auto& path : paths) {
            runs.push_back(loadRecording(path, [&](double done) {
                if (!watcher(done))
                    throw std::runtime_error("cancelled");
            }));
        }
        return [this, runs] {
            for (const auto& run : runs)
                pane_->offer(contenderOf(run, document_.profile()), true);
        };
    });
}

void Comparing::exportReport()
{
    const auto runs = shown_.runs;
    if (runs.empty())
        return;
    const auto path =
        chooseExportPath(&window_, document_, runs.front().run.info.profile, ExportFormat::Html);
    if (path.isEmpty())
        return;
    files_.request([this, runs, path](const WorkWatcher&) {
        exportText(comparisonPage(runs, builtInTemplate), path);
        return [this, path] { announceExport(window_, ExportFormat::Html, path); };
    });
}

void Comparing::refresh()
{
    if (!pane_ || !pane_->isVisible())
        return;
    const auto contenders = pane_->chosen();
    try {
        if (contenders.size() < 2)
            throw InputError("Choose at least two to compare.");
        compare(contenders);
    } catch (const InputError& error) {
        comparer_.cancel();
        shown_ = {};
        pane_->showProblem(error.what());
    }
}

void Comparing::compare(const std::vector<Contender>& contenders)
{
    const bool simulates =
        !std::ranges::all_of(contenders, [](const Contender& one) { return one.run != nullptr; });
    const auto profile =
        simulates ? simulatedProfile(document_.profile(), document_.path(), secrets_.atHand())
                  : Profile();
    comparer_.request([this, contenders, profile, path = document_.path(),
                       atHand = secrets_.atHand()](const WorkWatcher& watcher) {
        const auto job = withRowsRead(profile, path, atHand, watcher);
        const ContestRules rules{simulatedRunInfo(job, windowPlanSeed)};
        auto contest =
            holdContest(entrantsFor(contenders, rules.job.profile.policy), rules, watcher);
        for (std::size_t lane = 0; lane < contenders.size(); ++lane) {
            if (contenders[lane].run)
                contest.stores[lane] = contenders[lane].run;
        }
        return [this, contest] {
            shown_ = contest;
            pane_->showResult(contest.standings(), contest.stores);
        };
    });
}

} // namespace ratescope
