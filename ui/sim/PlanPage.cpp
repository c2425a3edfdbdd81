#include "ui/sim/PlanPage.h"

#include "core/base/Units.h"
#include "core/sim/Simulation.h"
#include "core/tune/Candidates.h"
#include "ui/charts/TradeOffPlot.h"
#include "ui/editors/Sections.h"
#include "ui/editors/SettingsForm.h"
#include "ui/sim/ScoreTable.h"
#include "ui/sim/WorkBar.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>

namespace ratescope {
namespace {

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
      verdict_(paragraph()), confirmed_(paragraph()), finish_(paragraph({}, TextRole::Figure)),
      policy_(paragraph({}, TextRole::Heading)), liveCharts_(panes.liveCharts),
      nothing_(new EmptyState(Icon::Plan)), tabs_(new QTabWidget)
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
    column->addWidget(answer_ = makeAnswer());
    column->addWidget(progress_);
    column->addWidget(tabs_, 1);
    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->addWidget(splitter("plan", Qt::Horizontal, makeJobColumn(), results, {280, 900}, 1));

    connect(plot_, &TradeOffPlot::picked, trials_, &QTableView::selectRow);
    connect(trials_, &QTableWidget::currentCellChanged, this, [this](int row) {
        plot_->setSelected(static_cast<std::size_t>(std::max(row, 0)));
        showChoice();
    });
    connect(&document_, &ProfileDocument::changed, this, &PlanPage::updateActions);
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
    for (auto* part : std::initializer_list<QWidget*>{aim_, deadline_, search_})
        column->add(part);
    column->addHeading("The API");
    column->add(api);
    column->add(model);
    return column;
}

QWidget* PlanPage::makeAnswer()
{
    finish_->setObjectName("planFinish");
    policy_->setObjectName("planPolicy");
    verdict_->setObjectName("tuningVerdict");
    auto* answer = card({finish_, policy_, verdict_});
    answer->layout()->setSpacing(3);
    return answer;
}

QWidget* PlanPage::makeTradeOff()
{
    nothing_->setObjectName("noPlan");
    trials_->fitRows(4);
    evidence_ = tabOf({card({plot_}, 3), trials_});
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
    auto* tab = tabOf({top, confirmation_, liveCharts});
    static_cast<QVBoxLayout*>(tab->layout())->addStretch();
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

const Trial* PlanPage::choice() const
{
    const auto row = static_cast<std::size_t>(trials_->currentRow());
    return row < tuning_.trials.size() ? &tuning_.trials[row] : nullptr;
}

void PlanPage::showSearching()
{
    showTuning({});
    setSearching(true);
    finish_->setText("Searching…");
    policy_->setText("Policies are being tried on a model of the limits.");
    verdict_->setText("Nothing is sent.");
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
    std::vector<Standing> standings;
    standings.reserve(tuning_.trials.size());
    for (const auto& [policy, score] : tuning_.trials)
        standings.push_back(
            {(policy == document_.profile().policy ? "current: " : "") + describePolicy(policy),
             score});
    plot_->setTuning(tuning_);
    trials_->setStandings(standings);
    trials_->selectRow(0);
    showChoice();
    verdict_->setText(standings.empty() ? QString() : qt(tuningVerdict(tuning_)));
    setStyleProperty(
        *verdict_, "role",
        qt(nameOf(standings.empty() || tuning_.prospect == Prospect::Met ? TextRole::Muted
                                                                         : TextRole::Problem)));
    setSearching(false);
}

void PlanPage::showChoice()
{
    const auto* trial = choice();
    if (trial) {
        finish_->setText(
            qt("Done in " + describeValue(Measure::Finish, trial->score[Measure::Finish].mean)));
        policy_->setText(qt(describePolicy(trial->policy)));
    }
    hideConfirmation();
    updateActions();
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

void PlanPage::showConfirmation(const Standing& predicted, const std::optional<Standing>& measured)
{
    confirmation_->setStandings(
        std::array{predicted, measured.value_or(Standing{"measuring…", {}, false})});
    confirmation_->show();
    confirmed_->setText(measured ? qt(confirmationVerdict(predicted.score, measured->score))
                                 : "Sending real requests…");
    liveCharts_->show();
    measured ? progress_->hide() : progress_->showShare(0);
}

void PlanPage::hideConfirmation()
{
    confirmation_->hide();
    liveCharts_->hide();
    confirmed_->setText(
        "Sends real requests under the chosen policy, and compares them with the prediction.");
}

void PlanPage::updateActions()
{
    const auto* trial = choice();
    auto profile = document_.profile();
    confirm_->setEnabled(trial && !liveRunUnderWay_);
    if (trial)
        profile.policy = trial->policy;
    confirm_->setText("Confirm with " +
                      qt(counted(confirmingProfile(profile).traffic.calls, "live call")));
}

} // namespace ratescope
