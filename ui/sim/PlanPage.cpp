#include "ui/sim/PlanPage.h"

#include "core/base/Units.h"
#include "core/sim/Simulation.h"
#include "ui/charts/TradeOffPlot.h"
#include "ui/editors/Sections.h"
#include "ui/editors/SettingsForm.h"
#include "ui/sim/PlanAnswer.h"
#include "ui/sim/ScoreTable.h"
#include "ui/sim/WorkBar.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>

namespace ratescope {
namespace {

constexpr auto whileSearching = "Trying policies on a model of the limits. Nothing is sent.";

QWidget* tabOf(std::initializer_list<QWidget*> parts)
{
    auto* tab = new QWidget;
    auto* column = new QVBoxLayout(tab);
    column->setContentsMargins(0, gap - 2, 0, 0);
    for (auto* part : parts)
        column->addWidget(part);
    return tab;
}

} // namespace

PlanPage::PlanPage(ProfileDocument& document, const Panes& panes)
    : document_(document), progress_(new WorkBar), plot_(new TradeOffPlot),
      trials_(new ScoreTable("trials")), confirmation_(new ScoreTable("confirmation")),
      confirmed_(paragraph()), liveCharts_(panes.liveCharts), nothing_(new EmptyState(Icon::Plan)),
      tabs_(new QTabWidget)
{
    setObjectName("planPage");
    tabs_->setObjectName("planTabs");
    tabs_->addTab(makeTradeOff(), "Trade-off");
    tabs_->addTab(panes.comparison, "Compare");
    tabs_->addTab(makeConfirmation(panes.liveCharts), "Confirm");
    tabs_->addTab(tabOf({panes.code}), "Code");

    auto* results = new QWidget;
    auto* column = new QVBoxLayout(results);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(makeAnswer());
    column->addWidget(progress_);
    column->addWidget(tabs_, 1);
    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->addWidget(splitter("plan", Qt::Horizontal, makeJobColumn(), results, {280, 900}, 1));

    connect(plot_, &TradeOffPlot::picked, trials_, &QTableView::selectRow);
    connect(trials_, &QTableWidget::currentCellChanged, this, [this](int row) {
        plot_->setSelected(static_cast<std::size_t>(std::max(row, 0)));
        showChoice();
    });
    connect(&document_, &ProfileDocument::changed, this, &PlanPage::updateOffer);
    showTuning({});
}

QWidget* PlanPage::makeJobColumn()
{
    aim_ = new QComboBox;
    aim_->setObjectName("goal");
    aim_->setAccessibleName("Goal");
    aim_->addItems({"Soonest", "Fewest refusals", "Done by a deadline"});
    deadline_ = new QLineEdit;
    deadline_->setObjectName("deadline");
    deadline_->setAccessibleName("Deadline");
    deadline_->setPlaceholderText("such as 45m");
    deadline_->hide();
    raises_ = new QCheckBox("Raise “At once” if needed");
    raises_->setObjectName("raiseAtOnce");
    raises_->setChecked(true);
    connect(raises_, &QCheckBox::toggled, this, &PlanPage::searchRequested);
    search_ = new QPushButton;
    search_->setObjectName("search");
    connect(deadline_, &QLineEdit::returnPressed, this, &PlanPage::searchRequested);
    connect(aim_, &QComboBox::activated, this, [this](int aim) {
        deadline_->setVisible(static_cast<Aim>(aim) == Aim::Deadline);
        if (deadline_->isVisible())
            deadline_->setFocus();
        Q_EMIT searchRequested();
    });
    connect(search_, &QPushButton::clicked, this,
            [this] { Q_EMIT searching_ ? stopRequested() : searchRequested(); });

    auto* api = paragraph({}, TextRole::Muted);
    api->setObjectName("plannedApi");
    auto* model = new SettingsForm(document_, std::vector{&settingNamed("simulation.latency"),
                                                          &settingNamed("simulation.clients")});
    const auto describeApi = [this, api, latency = model->findChild<QLineEdit*>()] {
        const auto profile = document_.aimedProfile();
        latency->setPlaceholderText(qt(formatDuration(simulatedApi(profile).latency)));
        api->setText(knowsLimit(profile) ? qt(capitalised(describeSimulatedApi(profile)))
                                         : "Its limits are not known yet.");
    };
    connect(&document_, &ProfileDocument::changed, api, describeApi);
    describeApi();

    auto* column = new ScrollingPanel;
    column->addHeading("The job");
    column->add(new SettingsForm(document_, "traffic"));
    column->addHeading("The goal");
    for (auto* part : std::initializer_list<QWidget*>{aim_, deadline_, raises_, search_})
        column->add(part);
    column->addHeading("The API");
    column->add(api);
    column->add(model);
    column->addHeading("The budget of Confirm, and of a probe");
    column->add(new SettingsForm(document_, std::vector{&settingNamed("probe.max-requests"),
                                                        &settingNamed("probe.max-time"),
                                                        &settingNamed("probe.max-cost")}));
    return column;
}

QWidget* PlanPage::makeAnswer()
{
    report_ = new QPushButton("Export…");
    report_->setObjectName("exportPlan");
    report_->setToolTip("Save the plan as one HTML file");
    connect(report_, &QPushButton::clicked, this, &PlanPage::reportRequested);
    return answer_ = new PlanAnswer(report_);
}

QWidget* PlanPage::makeTradeOff()
{
    nothing_->setObjectName("noPlan");
    evidence_ = tabOf({splitter("tradeOff", Qt::Vertical, card({plot_}, 3), trials_, {270, 160})});
    auto* tab = tabOf({nothing_, evidence_});
    tab->layout()->setContentsMargins({});
    return tab;
}

QWidget* PlanPage::makeConfirmation(QWidget* liveCharts)
{
    confirm_ = new QPushButton;
    confirm_->setObjectName("confirmChoice");
    connect(confirm_, &QPushButton::clicked, this, &PlanPage::confirmRequested);
    confirmed_->setObjectName("confirmationVerdict");
    confirmation_->fitRows(2);
    confirmation_->horizontalHeaderItem(0)->setText("Confirmation");

    auto* top = new QWidget;
    auto* row = new QHBoxLayout(top);
    row->setContentsMargins({});
    row->addWidget(confirm_);
    row->addWidget(confirmed_, 1);
    // Under a long answer, the charts would otherwise need a window higher than a laptop's screen.
    auto* tab = new ScrollingPanel;
    tab->add(top);
    tab->add(confirmation_);
    tab->addGrowing(liveCharts);
    return tab;
}

void PlanPage::showTradeOff()
{
    tabs_->setCurrentIndex(0);
}

Goal PlanPage::goal() const
{
    const auto aim = static_cast<Aim>(aim_->currentIndex());
    if (aim != Aim::Deadline)
        return {aim};
    if (deadline_->text().trimmed().isEmpty())
        throw InputError("Type the deadline, such as 45m, and press Enter.");
    return {aim,
            inField("Deadline", [&] { return parseDuration(deadline_->text().toStdString()); })};
}

AtOnce PlanPage::atOnce() const
{
    return raises_->isChecked() ? AtOnce::RaiseIfNeeded : AtOnce::Keep;
}

const Trial* PlanPage::choice() const
{
    const auto row = static_cast<std::size_t>(trials_->currentRow());
    return row < tuning_.trials.size() ? &tuning_.trials[row] : nullptr;
}

void PlanPage::showSearching()
{
    showTuning({});
    setSearching(true);
    answer_->say("Searching…", whileSearching);
}

void PlanPage::showOutlook(Profile job, const Outlook& outlook)
{
    job_ = std::move(job);
    answer_->say(planHeadline(outlook, nullptr), whileSearching, planLines(job_, outlook, nullptr));
}

void PlanPage::showProgress(double done)
{
    progress_->showShare(done);
}

void PlanPage::showNothing(const QString& title, const QString& why, const std::vector<Link>& links)
{
    showTuning({});
    nothing_->say(title, why, links);
}

void PlanPage::showTuning(Tuning tuning)
{
    tuning_ = std::move(tuning);
    plot_->setTuning(tuning_);
    trials_->setStandings(standingsOf(tuning_, job_.policy));
    trials_->selectRow(0);
    showChoice();
    setSearching(false);
}

void PlanPage::showChoice()
{
    if (const auto* trial = choice()) {
        auto lines = planLines(job_, tuning_.outlook, trial);
        if (tuning_.prospect != Prospect::Met)
            lines.insert(lines.begin(), {"Goal", tuningVerdict(tuning_), true});
        answer_->say(planHeadline(tuning_.outlook, trial), capitalised(describeTrial(*trial)),
                     lines);
    }
    confirmation_->hide();
    liveCharts_->hide();
    updateOffer();
    Q_EMIT choiceChanged();
}

void PlanPage::setSearching(bool searching)
{
    searching_ = searching;
    // The answer keeps its place during a search, so that the tabs stay where they are.
    const bool answers = searching || choice();
    answer_->setVisible(answers);
    evidence_->setVisible(answers);
    nothing_->setVisible(!answers);
    search_->setText(searching ? "Stop searching" : "Search again");
    searching ? progress_->showShare(0) : progress_->hide();
    updateActions();
}

void PlanPage::setLiveRunUnderWay(bool underWay)
{
    liveRunUnderWay_ = underWay;
    updateActions();
}

void PlanPage::setConfirmedRunOnShow(bool onShow)
{
    liveCharts_->setVisible(onShow && !confirmation_->isHidden());
}

void PlanPage::showPrediction(const Score& predicted)
{
    predicted_ = predicted;
    updateActions();
}

void PlanPage::showConfirmation(const Confirmation& confirmation, const Standing& predicted,
                                const std::optional<Standing>& measured)
{
    confirmation_->setStandings(
        std::array{predicted, measured.value_or(Standing{"measuring…", {}, false})});
    confirmation_->show();
    confirmed_->setText(
        qt(measured
               ? confirmationVerdict(confirmation, predicted.score, measured->score)
               : "Sending real requests. " + describeConfirmation(confirmation, &predicted.score)));
    measured ? progress_->hide() : progress_->showShare(0);
}

void PlanPage::updateOffer()
{
    const auto before = std::exchange(offered_, std::nullopt);
    if (const auto* trial = choice()) {
        auto planned = plannedProfile(job_, tuning_.outlook, trial->policy);
        planned.probe = document_.profile().probe;
        offered_ = confirmationOf(planned, windowPlanSeed);
    }
    if (!before || !offered_ || before->profile != offered_->profile) {
        predicted_.reset();
        Q_EMIT offerChanged();
    }
    updateActions();
}

void PlanPage::updateActions()
{
    report_->setEnabled(choice());
    const auto calls = offered_ ? offered_->profile.traffic.calls : 0;
    confirm_->setEnabled(calls > 0 && !liveRunUnderWay_);
    confirm_->setText(offered_ ? qt("Confirm with " + counted(calls, "live call")) : "Confirm");
    if (confirmation_->isHidden())
        confirmed_->setText(
            qt("Runs the start of the job for real, and compares it with the plan. " +
               (offered_ ? describeConfirmation(*offered_, predicted_ ? &*predicted_ : nullptr)
                         : "")));
}

} // namespace ratescope
