#include "ui/sim/ComparePane.h"

#include "core/retry/Presets.h"
#include "ui/charts/AttemptsChart.h"
#include "ui/charts/RoomChart.h"
#include "ui/charts/StatusChart.h"
#include "ui/charts/WaitsChart.h"
#include "ui/sim/ScoreTable.h"
#include "ui/sim/WorkBar.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

namespace ratescope {
namespace {

/// Every lane's first entry is for leaving it empty.
constexpr int firstContender = 1;

TimeChart* makeLaneChart(int kind, RunModel& model, TimeView& view, const QString& title)
{
    if (kind == 0)
        return new StatusChart(model, view, title);
    if (kind == 1)
        return new AttemptsChart(model, view, title);
    if (kind == 2)
        return new RoomChart(model, view, title);
    return new WaitsChart(model, view, title);
}

} // namespace

ComparePane::ComparePane(ProfileDocument& document)
    : document_(document), chartKind_(new QComboBox), table_(new ScoreTable("comparison")),
      verdict_(paragraph({}, TextRole::Heading)), progress_(new WorkBar)
{
    setObjectName("comparePane");
    verdict_->setObjectName("comparisonVerdict");
    table_->fitRows(3);

    chartKind_->setObjectName("chartKind");
    chartKind_->setAccessibleName("Chart");
    chartKind_->addItems({"Status codes", "Attempts", "Room left", "Back-off waits"});
    connect(chartKind_, &QComboBox::activated, this, &ComparePane::rebuildCharts);

    auto* card = new QFrame;
    card->setProperty("card", true);
    chartColumn_ = new QVBoxLayout(card);
    chartColumn_->setContentsMargins(2, 3, 2, 2);
    chartColumn_->setSpacing(0);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 8, 0, 0);
    column->setSpacing(4);
    column->addLayout(makeChoices());
    for (auto* part : std::initializer_list<QWidget*>{progress_, card, table_})
        column->addWidget(part, part == card ? 1 : 0);
    column->addLayout(makeVerdictRow());

    offer({"current"}, false);
    for (const auto& preset : presets())
        offer({qt(preset.name), preset.policy}, false);
    chooseUsualLanes();
}

void ComparePane::chooseUsualLanes()
{
    clearLanes();
    for (std::size_t lane = 0; const auto* name : {"current", "aws-adaptive", "learned"})
        lanes_[lane++]->setCurrentText(name);
}

QLayout* ComparePane::makeChoices()
{
    auto* row = new QHBoxLayout;
    for (int number = 1; auto*& lane : lanes_) {
        lane = new QComboBox;
        lane->setObjectName(QString("contender %1").arg(number));
        lane->setAccessibleName(QString("Contender %1").arg(number++));
        lane->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        lane->setMaxVisibleItems(20);
        lane->addItem("–");
        connect(lane, &QComboBox::activated, this, &ComparePane::choiceChanged);
        row->addWidget(lane, 1);
    }
    const auto addButton = [&](const char* name, const char* text, const char* help, auto action) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setToolTip(help);
        connect(button, &QPushButton::clicked, this, action);
        row->addWidget(button);
    };
    addButton("keepPolicy", "Keep a copy",
              "Keep a copy of the policy in the editor, to compare your next edits with",
              &ComparePane::keepCurrentPolicy);
    addButton("addRecording", "Add a recording…", "Compare a run that was made earlier",
              &ComparePane::recordingRequested);
    addButton("exportComparison", "Export…", "Save the comparison as one HTML file",
              &ComparePane::reportRequested);
    return row;
}

QLayout* ComparePane::makeVerdictRow()
{
    use_ = new QPushButton("Use the selected policy");
    use_->setObjectName("usePolicy");
    use_->setEnabled(false);
    const auto selected = [this] {
        const auto row = static_cast<std::size_t>(table_->currentRow());
        return row < static_cast<std::size_t>(titles_.size())
                   ? &models_[row].store().info().profile.policy
                   : nullptr;
    };
    const auto enable = [this, selected] {
        use_->setEnabled(selected() && *selected() != document_.profile().policy);
    };
    connect(table_, &QTableWidget::currentCellChanged, this, enable);
    connect(&document_, &ProfileDocument::changed, this, enable);
    connect(use_, &QPushButton::clicked, this, [this, selected] {
        document_.edit("Policy", [&](Profile& profile) { profile.policy = *selected(); });
        document_.endStep();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(verdict_, 1);
    row->addWidget(chartKind_);
    row->addWidget(use_);
    return row;
}

void ComparePane::keepCurrentPolicy()
{
    const auto& policy = document_.profile().policy;
    offer({QString("kept %1 (%2)").arg(++kept_).arg(qt(policyName(policy))), policy}, true);
}

void ComparePane::offer(Contender contender, bool choose)
{
    for (auto* lane : lanes_)
        lane->addItem(contender.name);
    offered_.push_back(std::move(contender));
    if (!choose)
        return;
    auto* lane = *std::find_if(lanes_.begin(), lanes_.end() - 1,
                               [](const QComboBox* each) { return each->currentIndex() == 0; });
    lane->setCurrentIndex(lane->count() - 1);
    Q_EMIT choiceChanged();
}

void ComparePane::withdraw(const RunStore& run)
{
    const auto found = std::ranges::find(offered_, &run, [](auto& each) { return each.run.get(); });
    const int index = static_cast<int>(found - offered_.begin()) + firstContender;
    if (found == offered_.end() || std::ranges::count(lanes_, index, &QComboBox::currentIndex) > 0)
        return;
    offered_.erase(found);
    for (auto* lane : lanes_)
        lane->removeItem(index);
}

void ComparePane::clearLanes()
{
    for (auto* lane : lanes_)
        lane->setCurrentIndex(0);
}

std::vector<ComparePane::Contender> ComparePane::chosen() const
{
    std::vector<Contender> contenders;
    for (const auto* lane : lanes_) {
        if (lane->currentIndex() >= firstContender)
            contenders.push_back(
                offered_[static_cast<std::size_t>(lane->currentIndex() - firstContender)]);
    }
    return contenders;
}

void ComparePane::showProgress(double done)
{
    progress_->showShare(done);
    verdict_->setText("Working…");
}

void ComparePane::showProblem(const QString& problem)
{
    showResult({}, {});
    verdict_->setText(problem);
}

void ComparePane::showResult(const std::vector<Standing>& standings,
                             const std::vector<std::shared_ptr<RunStore>>& runs)
{
    progress_->hide();
    table_->setCurrentCell(-1, -1);
    table_->setStandings(standings);
    table_->fitRows(std::max(table_->rowCount(), 2));
    verdict_->setText(standings.empty() ? QString() : qt(comparisonVerdict(standings)));

    QStringList titles;
    Duration longest{};
    for (std::size_t lane = 0; lane < runs.size(); ++lane) {
        titles.push_back(qt(standings[lane].name));
        models_[lane].show(runs[lane]);
        longest = std::max(longest, runs[lane]->now().time_since_epoch());
    }
    view_.follow();
    view_.setRunLength(longest, false);
    if (std::exchange(titles_, titles) != titles)
        rebuildCharts();
    if (const auto winner = winnerOf(standings))
        table_->setCurrentCell(static_cast<int>(*winner), 0);
}

void ComparePane::rebuildCharts()
{
    charts_.clear();
    view_.setLabelWidth(0);
    for (const auto& title : titles_) {
        auto* chart =
            makeLaneChart(chartKind_->currentIndex(), models_[charts_.size()], view_, title);
        for (const auto& other : charts_)
            chart->shareScaleWith(*other);
        charts_.emplace_back(chart);
        chart->setLabels(true, std::ssize(charts_) == titles_.size());
        chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        chartColumn_->addWidget(chart, 1);
    }
}

} // namespace ratescope
