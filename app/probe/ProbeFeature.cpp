#include "app/probe/ProbeFeature.h"

#include "app/platform/Background.h"
#include "app/probe/Consent.h"
#include "app/probe/ProbeRun.h"
#include "app/window/RunController.h"
#include "core/probe/Report.h"
#include "core/provenance/Provenance.h"
#include "ui/charts/ChartStack.h"
#include "ui/charts/TimeChart.h"
#include "ui/editors/LimitCards.h"
#include "ui/probe/LimitOverlay.h"
#include "ui/probe/ProbePanel.h"
#include "ui/probe/ProbeSetup.h"

#include <QAction>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>
#include <QToolButton>
#include <QVBoxLayout>

namespace ratescope {
namespace {

/// Whether it was measured on one of the profile's requests, whatever origin variables give that.
bool belongsTo(Profile profile, const FoundLimit& found)
{
    profile.found = found;
    profile.found.measuredOn.origin.clear();
    return ownFoundLimit(profile) != FoundLimit();
}

class ProbeFeature final : public QObject {
public:
    ProbeFeature(MainWindow& window, ProfileDocument& document, RunModel& run, RunController& runs)
        : window_(window), document_(document), run_(run), runs_(runs)
    {
        auto& page = window_.page(PageId::Limits);
        page.setContent([this] { return makePage(); });
        auto* find = runs_.addStarter("findLimit", "&Find limits", Qt::CTRL | Qt::SHIFT | Qt::Key_F,
                                      [this] { findLimits(); });
        explainWithShortcut(*find, "Measure the API's limits, within budgets that you see first");
        page.setPrimary(find);
        explain_ = window_.addCommand(MainWindow::Menu::Run, "explainRun", "E&xplain this run", {},
                                      [this] { explain(); });
        explain_->setToolTip("Find the limiter that fits these attempts. Nothing is sent.");
        auto* button = buttonFor(explain_);
        button->setProperty("flat", true);
        window_.runView().tabs().setCornerWidget(button);

        connect(&run_, &RunModel::replaced, this, &ProbeFeature::followRun);
        connect(&run_, &RunModel::stateChanged, this, &ProbeFeature::followRun);
        connect(&document_, &ProfileDocument::loaded, this, [this] { probed_.reset(); });
        followRun();
    }

    ~ProbeFeature() override { runs_.stopAndWait(); }

private:
    QWidget* makePage()
    {
        setup_ = new ProbeSetup(document_);
        panel_ = new ProbePanel(run_);
        results_ = new QWidget;
        auto* column = new QVBoxLayout(results_);
        column->setContentsMargins({});
        column->addWidget(panel_);
        column->addWidget(window_.runView().makePlace(RunView::Extent::Charts), 1);
        stage_ = new QStackedWidget;
        stage_->addWidget(setup_);
        stage_->addWidget(results_);
        connect(setup_, &ProbeSetup::startRequested, this, &ProbeFeature::findLimits);
        connect(setup_, &ProbeSetup::cancelled, this, [this] {
            if (explained_)
                stage_->setCurrentWidget(results_);
        });
        connect(panel_, &ProbePanel::closeRequested, this, &ProbeFeature::clear);
        return splitter("limitsPage", Qt::Horizontal, new LimitCards(document_), stage_, {350, 830},
                        1);
    }

    void findLimits()
    {
        const bool budgetsSeen = setup_ && setup_->isVisible();
        window_.showPage(PageId::Limits);
        stage_->setCurrentWidget(setup_);
        runs_.prepare(
            [this, budgetsSeen](const RunController::PlanMaker& makePlan) {
                auto plan = makePlan({.kind = RunKind::Probe}, nullptr);
                const ProbeConsent consent(plan);
                if (!budgetsSeen || !setup_->isAgreed(consent.statements()))
                    return setup_->ask(consent.target(), consent.statements());
                consent.remember();
                setup_->withdrawQuestion();
                start(std::move(plan));
            },
            Subject::RequestOnShow);
    }

    void start(RunPlan plan)
    {
        auto prober = makeProber(plan, [this](const ProbeResult& known) {
            QMetaObject::invokeMethod(this, [this, known] { handleUpdate(known); });
        });
        auto& live = runs_.start(std::move(plan), std::move(prober));
        probed_ = live.plan().provenance;
        probeRun_ = live.plan().info;
        showWorking("Sending faster and faster until the first refusal, then waiting for "
                    "the API to recover…");
    }

    void handleUpdate(const ProbeResult& known)
    {
        if (run_.wholeRun()->info() != probeRun_)
            return;
        show(known);
        // The answer belongs to the request that was probed, not to one typed in since.
        auto found = foundLimitOf(known);
        if (!found || !probed_)
            return;
        found->measuredOn = *probed_;
        if (document_.profile().requests.size() > 1)
            found = scopedTo(*found, probeRun_.profile.requests.front().name);
        if (!belongsTo(document_.profile(), *found))
            return;
        document_.edit("Limit found", [&](Profile& profile) { profile.found = *found; });
        document_.endStep();
    }

    void explain()
    {
        showWorking("Fitting the limiter models to this run…");
        fitter_.request([this, run = run_.wholeRun()](const WorkWatcher&) {
            return
                [this, result = explainRun(std::vector(run->rows().begin(), run->rows().end()))] {
                    show(result);
                };
        });
    }

    void showWorking(const QString& text)
    {
        window_.showPage(PageId::Limits);
        explained_ = true;
        stage_->setCurrentWidget(results_);
        panel_->showWorking(text);
        // The chart of waits has nothing to say about a limit.
        window_.charts().showWaits(false);
    }

    void show(const ProbeResult& result)
    {
        panel_->showResult(result);
        const auto overlay = std::make_shared<LimitOverlay>(result);
        window_.charts().statuses().setOverlay(overlay);
        window_.charts().setExtraLane(overlay->room());
    }

    void followRun()
    {
        const auto run = run_.wholeRun();
        if (shown_.lock() != run)
            clear();
        shown_ = run;
        explain_->setEnabled(!run_.isUnderWay() && !run->rows().empty());
    }

    void clear()
    {
        fitter_.cancel();
        window_.charts().statuses().setOverlay(nullptr);
        window_.charts().setExtraLane(std::nullopt);
        if (!std::exchange(explained_, false))
            return;
        window_.charts().showWaits(true);
        stage_->setCurrentWidget(setup_);
    }

    MainWindow& window_;
    ProfileDocument& document_;
    RunModel& run_;
    RunController& runs_;
    /// Null until the page is made.
    QStackedWidget* stage_ = nullptr;
    ProbeSetup* setup_ = nullptr;
    QWidget* results_ = nullptr;
    ProbePanel* panel_ = nullptr;
    /// The panel speaks of the run on show.
    bool explained_ = false;
    QAction* explain_ = nullptr;
    std::weak_ptr<const RunStore> shown_;
    std::optional<Provenance> probed_;
    RunInfo probeRun_;
    Background fitter_;
};

} // namespace

std::unique_ptr<QObject> addProbing(MainWindow& window, ProfileDocument& document, RunModel& run,
                                    RunController& runs)
{
    return std::make_unique<ProbeFeature>(window, document, run, runs);
}

} // namespace ratescope
