#include "app/probe/ProbeFeature.h"

#include "app/platform/Background.h"
#include "app/probe/Consent.h"
#include "app/probe/ProbeRun.h"
#include "app/window/RunController.h"
#include "core/probe/Report.h"
#include "core/provenance/Keeping.h"
#include "core/provenance/Provenance.h"
#include "ui/charts/ChartStack.h"
#include "ui/editors/LimitCards.h"
#include "ui/probe/FittedLane.h"
#include "ui/probe/ProbePanel.h"
#include "ui/probe/ProbeSetup.h"

#include <QAction>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>
#include <QToolButton>

namespace ratescope {
namespace {

/// Whether the probe was of the profile's requests, and not of one that has been edited since.
/// Variables may give them any origin.
bool holdsFindings(Profile profile)
{
    profile.found.measuredOn.origin.clear();
    return !ownFoundLimit(profile).summary.empty();
}

class ProbeFeature final : public QObject {
public:
    ProbeFeature(MainWindow& window, ProfileDocument& document, RunModel& run, RunController& runs)
        : window_(window), document_(document), run_(run), runs_(runs)
    {
        auto& page = window_.page(PageId::Limits);
        page.setContent([this] { return makePage(); });
        auto* find = runs_.addStarter("findLimit", "&Find limits", Qt::CTRL | Qt::SHIFT | Qt::Key_F,
                                      [this] { offer(Purpose::Find); });
        explainWithShortcut(*find, "Measure the API's limits, within budgets that you see first");
        auto* check = runs_.addStarter("checkLimits", "C&heck typed limits", {},
                                       [this] { offer(Purpose::Check); });
        check->setToolTip(
            "Test whether the API has the limits that were typed here, in two windows");
        page.addSecondary(check);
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
    enum class Purpose : std::uint8_t { Find, Check };

    QWidget* makePage()
    {
        setup_ = new ProbeSetup(document_);
        panel_ = new ProbePanel(run_);
        results_ = splitter("probeResults", Qt::Vertical, panel_,
                            window_.runView().makePlace(RunView::Extent::Charts), {150, 460}, 1);
        stage_ = new QStackedWidget;
        stage_->addWidget(setup_);
        stage_->addWidget(results_);
        connect(setup_, &ProbeSetup::startRequested, this, [this] { offer(purpose_); });
        connect(panel_, &ProbePanel::adopted, this, &ProbeFeature::adopt);
        connect(setup_, &ProbeSetup::cancelled, this, [this] {
            if (explained_)
                stage_->setCurrentWidget(results_);
        });
        connect(panel_, &ProbePanel::closeRequested, this, &ProbeFeature::clear);
        return splitter("limitsPage", Qt::Horizontal, new LimitCards(document_), stage_, {350, 830},
                        1);
    }

    void offer(Purpose purpose)
    {
        // A check may raise the budgets, so it always shows them first.
        const bool isSeen =
            setup_ && setup_->isVisible() && (purpose == Purpose::Find || setup_->isAsking());
        const bool budgetsSeen = isSeen && (purpose_ == purpose || !setup_->isAsking());
        purpose_ = purpose;
        window_.showPage(PageId::Limits);
        stage_->setCurrentWidget(setup_);
        runs_.prepare(
            [this, budgetsSeen](const RunController::PlanMaker& makePlan) {
                auto plan = makePlan({.kind = RunKind::Probe}, nullptr);
                auto prober =
                    makeProber(plan, expectedLimits(plan), [this](const ProbeResult& known) {
                        QMetaObject::invokeMethod(this, [this, known] { handleUpdate(known); });
                    });
                const ProbeConsent consent(plan);
                if (!budgetsSeen || !setup_->isAgreed(consent.statements()))
                    return setup_->ask(titleFor(plan, consent), consent.statements());
                consent.remember();
                // The Start button is about to go, and would leave the focus anywhere.
                window_.findChild<QWidget*>("findLimit button")->setFocus();
                setup_->withdrawQuestion();
                start(std::move(plan), std::move(prober));
            },
            setup_->subject());
    }

    Limits expectedLimits(const RunPlan& plan) const
    {
        if (purpose_ == Purpose::Find)
            return {};
        auto typed = typedPartOf(plan.info.profile.found).limit.value_or(Limits());
        if (typed.empty())
            throw InputError("There is no typed limit to check. Add one first, such as 100/min.");
        for (auto& limit : typed)
            limit.source.reset();
        return typed;
    }

    std::string titleFor(const RunPlan& plan, const ProbeConsent& consent) const
    {
        return purpose_ == Purpose::Find
                   ? "Find the limits of " + consent.target()
                   : "Check the typed limits of " + consent.target() + ", within " +
                         describeBudgets(plan.info.profile.probe);
    }

    void start(RunPlan plan, std::unique_ptr<Prober> prober)
    {
        auto& live = runs_.start(std::move(plan), std::move(prober));
        probed_ = live.plan().provenance;
        probeRun_ = live.plan().info;
        showWorking("Sending the first requests…");
    }

    void handleUpdate(const ProbeResult& known)
    {
        if (run_.wholeRun()->info() != probeRun_)
            return;
        show(known);
        // A first answer is not kept, since the hold may yet find that it promises too much.
        if (known.ending == ProbeEnding::Running || !probed_)
            return;
        auto profile = document_.profile();
        const auto& requests = probeRun_.profile.requests;
        const auto request =
            profile.requests.size() > 1 && requests.size() == 1 ? requests.front().name : "";
        if (!keepFindings(profile, known, *probed_, request) || !holdsFindings(profile))
            return;
        document_.edit("Limits found", [&](Profile& edited) { edited = profile; });
        document_.endStep();
    }

    void adopt(Limits limits)
    {
        for (auto& limit : limits)
            limit.source = LimitSource::Typed;
        document_.edit("Limits chosen", [&](Profile& profile) {
            profile.found = withTypedLimits({.limit = limits, .measuredOn = provenanceOf(profile)},
                                            ownFoundLimit(profile));
        });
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
        window_.charts().setExtraLane(fittedLaneOf(result));
    }

    void followRun()
    {
        const auto run = run_.wholeRun();
        if (shown_.lock() != run)
            clear();
        shown_ = run;
        explain_->setEnabled(run_.state() >= RunState::Finished && !run->rows().empty());
    }

    void clear()
    {
        fitter_.cancel();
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
    /// Of the probe that was last offered.
    Purpose purpose_ = Purpose::Find;
    Background fitter_;
};

} // namespace

std::unique_ptr<QObject> addProbing(MainWindow& window, ProfileDocument& document, RunModel& run,
                                    RunController& runs)
{
    return std::make_unique<ProbeFeature>(window, document, run, runs);
}

} // namespace ratescope
