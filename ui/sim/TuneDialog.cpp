#include "ui/sim/TuneDialog.h"

#include "core/base/Units.h"
#include "core/tune/Candidates.h"
#include "ui/charts/TradeOffPlot.h"
#include "ui/editors/SettingField.h"
#include "ui/sim/ScoreTable.h"
#include "ui/sim/SimulationBar.h"
#include "ui/sim/WorkBar.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include <fmt/format.h>

namespace ratescope {
namespace {

QPushButton* tuneButton(const char* name, const QString& text)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    return button;
}

} // namespace

TuneDialog::TuneDialog(ProfileDocument& document, QWidget* parent)
    : QDialog(parent), document_(document), progress_(new WorkBar), plot_(new TradeOffPlot),
      trials_(new ScoreTable("trials")), confirmation_(new ScoreTable("confirmation")),
      verdict_(paragraph({}, TextRole::Heading)), confirmed_(paragraph())
{
    setObjectName("tuneDialog");
    setWindowTitle("Tune the policy");
    resize(1180, 670);
    verdict_->setObjectName("tuningVerdict");
    trials_->fitRows(4);
    confirmation_->fitRows(2);
    confirmation_->horizontalHeaderItem(0)->setText("Confirmation");
    confirmed_->setObjectName("confirmationVerdict");
    hideConfirmation();

    auto* card = new QFrame;
    card->setProperty("card", true);
    (new QVBoxLayout(card))->addWidget(plot_);
    card->layout()->setContentsMargins(3, 3, 3, 3);

    auto* column = new QVBoxLayout(this);
    column->setSpacing(4);
    column->addLayout(makeGoalRow());
    for (auto* part : std::initializer_list<QWidget*>{new SimulationBar(document), progress_, card,
                                                      trials_, confirmation_, confirmed_})
        column->addWidget(part, part == card ? 1 : 0);
    column->addLayout(makeActionRow());

    connect(plot_, &TradeOffPlot::picked, trials_, &QTableView::selectRow);
    connect(trials_, &QTableWidget::currentCellChanged, this, [this](int row) {
        plot_->setSelected(static_cast<std::size_t>(std::max(row, 0)));
        hideConfirmation();
        updateActions();
    });
    connect(&document_, &ProfileDocument::changed, this, &TuneDialog::updateActions);
    updateActions();
}

QLayout* TuneDialog::makeGoalRow()
{
    aim_ = new QComboBox;
    aim_->setObjectName("goal");
    aim_->addItems({"Soonest", "Fewest refusals", "Done by a deadline"});
    deadline_ = new QLineEdit;
    deadline_->setObjectName("deadline");
    deadline_->setAccessibleName("Deadline");
    deadline_->setPlaceholderText("such as 45m");
    deadline_->hide();
    search_ = tuneButton("search", "&Search");
    connect(deadline_, &QLineEdit::returnPressed, this, &TuneDialog::searchRequested);
    auto* label = new QLabel("&Goal");
    label->setBuddy(aim_);

    connect(aim_, &QComboBox::activated, this, [this](int aim) {
        deadline_->setVisible(static_cast<Aim>(aim) == Aim::Deadline);
        if (deadline_->isVisible())
            deadline_->setFocus();
        Q_EMIT searchRequested();
    });
    connect(search_, &QPushButton::clicked, this,
            [this] { Q_EMIT searching_ ? stopRequested() : searchRequested(); });

    auto* row = new QHBoxLayout;
    for (auto* part : std::initializer_list<QWidget*>{label, aim_, deadline_, search_})
        row->addWidget(part);
    row->addStretch(3);
    for (const auto* key : {"traffic.calls", "traffic.concurrency", "traffic.rate"})
        addToRow(*row, key, document_, 1);
    return row;
}

QLayout* TuneDialog::makeActionRow()
{
    apply_ = tuneButton("applyChoice", "&Apply");
    confirm_ = tuneButton("confirmChoice", "&Confirm live");
    confirm_->setToolTip(
        "Send real requests under the chosen policy, and compare with the prediction");
    connect(apply_, &QPushButton::clicked, this, &TuneDialog::applyRequested);
    connect(confirm_, &QPushButton::clicked, this, &TuneDialog::confirmRequested);
    auto* row = new QHBoxLayout;
    row->addWidget(verdict_, 1);
    row->addWidget(apply_);
    row->addWidget(confirm_);
    return row;
}

Goal TuneDialog::goal() const
{
    const auto aim = static_cast<Aim>(aim_->currentIndex());
    if (aim != Aim::Deadline)
        return {aim};
    if (deadline_->text().trimmed().isEmpty())
        throw InputError("Type the deadline, such as 45m, and press Enter.");
    return {aim,
            inField("Deadline", [&] { return parseDuration(deadline_->text().toStdString()); })};
}

const Trial* TuneDialog::choice() const
{
    const auto row = static_cast<std::size_t>(trials_->currentRow());
    return row < tuning_.trials.size() ? &tuning_.trials[row] : nullptr;
}

void TuneDialog::showSearching()
{
    showNothing("Searching…");
    setSearching(true);
}

void TuneDialog::showProgress(double done)
{
    progress_->showShare(done);
}

void TuneDialog::showNothing(const QString& why)
{
    showTuning({});
    verdict_->setText(why);
}

void TuneDialog::showTuning(Tuning tuning)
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
    hideConfirmation();
    verdict_->setText(standings.empty() ? QString() : qt(tuningVerdict(tuning_)));
    setStyleProperty(
        *verdict_, "role",
        qt(nameOf(tuning_.prospect == Prospect::Met ? TextRole::Heading : TextRole::Problem)));
    setSearching(false);
}

void TuneDialog::setSearching(bool searching)
{
    searching_ = searching;
    search_->setText(searching ? "&Stop" : "&Search");
    searching ? progress_->showShare(0) : progress_->hide();
    updateActions();
}

void TuneDialog::setLiveRunUnderWay(bool underWay)
{
    liveRunUnderWay_ = underWay;
    updateActions();
}

void TuneDialog::showConfirmation(const Standing& predicted,
                                  const std::optional<Standing>& measured)
{
    confirmation_->setStandings(
        std::array{predicted, measured.value_or(Standing{"measuring…", {}, false})});
    confirmation_->show();
    confirmed_->setText(measured ? qt(confirmationVerdict(predicted.score, measured->score))
                                 : "Sending real requests…");
    confirmed_->show();
    measured ? progress_->hide() : progress_->showShare(0);
}

void TuneDialog::hideConfirmation()
{
    confirmation_->hide();
    confirmed_->hide();
}

void TuneDialog::updateActions()
{
    const auto* trial = choice();
    auto profile = document_.profile();
    const bool applied = trial && trial->policy == profile.policy;
    apply_->setEnabled(trial && !applied);
    apply_->setText(applied ? "Applied" : "&Apply");
    confirm_->setEnabled(trial && !liveRunUnderWay_);
    if (trial) {
        apply_->setToolTip(plainTooltip(
            qt(fmt::format("Put the chosen policy in the editor:\n{}",
                           fmt::join(assignmentsBetween(profile.policy, trial->policy), "\n")))));
        profile.policy = trial->policy;
    }
    confirm_->setText("&Confirm with " +
                      qt(counted(confirmingProfile(profile).traffic.calls, "live call")));
}

} // namespace ratescope
