#include "app/platform/Background.h"
#include "app/probe/Consent.h"
#include "app/probe/ProbeRun.h"
#include "app/window/RunController.h"
#include "core/probe/Report.h"
#include "ui/charts/ChartStack.h"
#include "ui/charts/TimeChart.h"
#include "ui/probe/LimitOverlay.h"
#include "ui/probe/ProbeDialog.h"
#include "ui/probe/ProbePanel.h"

#include <QAction>
#include <QTabWidget>
#include <QToolButton>

namespace ratescope {
namespace {

/// Find limit, and Explain this run.
class ProbeFeature final : public QObject {
public:
    explicit ProbeFeature(Workbench& bench) : bench_(bench), panel_(new ProbePanel(bench.run))
    {
        auto& window = bench_.window;
        bench_.runs
            ->addStarter(
                "findLimit", "&Find limit", Qt::CTRL | Qt::SHIFT | Qt::Key_F,
                [this] { bench_.runs->prepare([this](RunPlan plan) { offer(std::move(plan)); }); })
            ->setToolTip(
                "Measure the API's limit, within budgets that you see first (Ctrl+Shift+F)");
        explain_ = window.addCommand(MainWindow::Menu::Run, "explainRun", "E&xplain this run", {},
                                     [this] { explain(); });
        explain_->setToolTip("Find the limiter that fits these attempts. Nothing is sent.");
        auto* button = new QToolButton;
        button->setDefaultAction(explain_);
        window.resultTabs().setCornerWidget(button);

        window.addAboveCharts(panel_);
        connect(panel_, &ProbePanel::closeRequested, this, &ProbeFeature::clear);
        connect(&bench_.run, &RunModel::replaced, this, &ProbeFeature::followRun);
        connect(&bench_.run, &RunModel::stateChanged, this, &ProbeFeature::followRun);
        connect(&bench_.document, &ProfileDocument::loaded, this, [this] {
            probed_.reset();
            if (bench_.run.state() == RunState::Empty)
                showProfilesLimit();
        });
        panel_->hide();
        followRun();
    }

    ~ProbeFeature() override { bench_.runs->stopAndWait(); }

private:
    void offer(RunPlan plan)
    {
        const ProbeConsent consent(plan);
        if (ProbeDialog(&bench_.window, bench_.document, consent.target(), consent.statements())
                .exec() != QDialog::Accepted)
            return;
        consent.remember();
        plan.info.profile.probe = bench_.document.profile().probe;
        auto prober = makeProber(plan, [this](const ProbeResult& known) {
            QMetaObject::invokeMethod(this, [this, known] { handleUpdate(known); });
        });
        auto& live = bench_.runs->start(std::move(plan), std::move(prober));
        probed_ = bench_.document.profile().request;
        probeRun_ = live.plan().info;
        panel_->showWorking("Sending faster and faster until the first refusal, then waiting for "
                            "the API to recover…");
        makeRoom(true);
    }

    void handleUpdate(const ProbeResult& known)
    {
        if (bench_.run.wholeRun()->info() != probeRun_)
            return;
        show(known);
        // The answer belongs to the request that was probed, not to one typed in since.
        const auto found = foundLimitOf(known);
        if (!found || probed_ != bench_.document.profile().request)
            return;
        bench_.document.edit("Limit found", [&](Profile& profile) { profile.found = *found; });
        bench_.document.endStep();
        bench_.note("The limit is now part of the profile. Next, press Tune and give your job.");
    }

    void explain()
    {
        panel_->showWorking("Fitting the limiter models to this run…");
        makeRoom(true);
        fitter_.request([this, run = bench_.run.wholeRun()](const WorkWatcher&) {
            return
                [this, result = explainRun(std::vector(run->rows().begin(), run->rows().end()))] {
                    show(result);
                };
        });
    }

    void show(const ProbeResult& result)
    {
        panel_->showResult(result);
        bench_.window.charts().statuses().setOverlay(std::make_shared<LimitOverlay>(result));
    }

    void followRun()
    {
        const auto run = bench_.run.wholeRun();
        if (shown_.lock() != run)
            clear();
        shown_ = run;
        explain_->setEnabled(!bench_.run.isUnderWay() && !run->rows().empty());
    }

    void showProfilesLimit()
    {
        clear();
        if (const auto& found = bench_.document.profile().found; !found.summary.empty()) {
            panel_->showEarlier(found);
            makeRoom(true);
        }
    }

    void clear()
    {
        fitter_.cancel();
        bench_.window.charts().statuses().setOverlay(nullptr);
        if (!panel_->isHidden())
            makeRoom(false);
        panel_->hide();
    }

    /// The panel takes the place of the chart of waits, which has nothing to say about a limit.
    void makeRoom(bool forPanel)
    {
        auto& charts = bench_.window.charts();
        charts.waits().setVisible(!forPanel);
        charts.statuses().setLabels(false, forPanel);
        charts.statuses().refresh();
    }

    Workbench& bench_;
    ProbePanel* panel_;
    QAction* explain_ = nullptr;
    std::weak_ptr<const RunStore> shown_;
    std::optional<Request> probed_;
    RunInfo probeRun_;
    Background fitter_;
};

} // namespace

std::unique_ptr<QObject> addProbing(Workbench& bench)
{
    return std::make_unique<ProbeFeature>(bench);
}

} // namespace ratescope
