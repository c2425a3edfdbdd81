#include "ui/probe/ProbePanel.h"

#include "core/base/Units.h"
#include "core/probe/Answer.h"
#include "core/probe/Report.h"
#include "ui/probe/CandidateList.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QProgressBar>
#include <QTextBrowser>
#include <QToolButton>

#include <fmt/format.h>

namespace ratescope {

ProbePanel::ProbePanel(RunModel& run)
    : run_(run), headline_(paragraph({}, TextRole::Heading)), details_(new QTextBrowser),
      candidates_(new CandidateList), adopt_(new QToolButton),
      activity_(paragraph({}, TextRole::Muted))
{
    setObjectName("probePanel");
    setProperty("card", true);
    headline_->setObjectName("probeHeadline");
    details_->setObjectName("probeDetails");
    details_->setAccessibleName("Details of the limit");
    details_->setStyleSheet("border: none; padding: 0");
    details_->document()->setDocumentMargin(0);
    details_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    details_->setMinimumHeight(5 * fontMetrics().lineSpacing());

    auto* close = new QToolButton;
    close_ = close;
    close->setObjectName("closeProbePanel");
    close->setText("Hide");
    close->setToolTip("Put the fitted limit away, and show the budgets of a new probe");
    connect(close, &QToolButton::clicked, this, &ProbePanel::closeRequested);

    adopt_->setObjectName("adoptCandidate");
    adopt_->setText("Go by…");
    adopt_->setToolTip("Take one of the unconfirmed answers as the profile's limit");
    adopt_->setMenu(new QMenu(adopt_));
    adopt_->setPopupMode(QToolButton::InstantPopup);
    activity_->setObjectName("probeActivity");

    auto* top = new QHBoxLayout;
    top->addWidget(headline_, 1);
    top->addWidget(adopt_);
    top->addWidget(close);
    auto* below = new QHBoxLayout;
    below->setSpacing(18);
    below->addWidget(details_, 1);
    below->addWidget(meters_ = makeMeters(), 1);
    below->addWidget(candidates_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(9, 4, 6, 6);
    column->setSpacing(2);
    column->addLayout(top);
    column->addWidget(activity_);
    column->addLayout(below);

    for (const auto signal : {&RunModel::grew, &RunModel::stateChanged})
        connect(&run_, signal, this, &ProbePanel::showBudgets);
}

QWidget* ProbePanel::makeMeters()
{
    auto* meters = new QWidget;
    auto* grid = new QGridLayout(meters);
    grid->setContentsMargins({});
    int row = 0;
    for (const auto& [meter, name] : {std::pair(&requests_, "Requests"),
                                      {&refusals_, "Refusals"},
                                      {&time_, "Time"},
                                      {&cost_, "Cost"}}) {
        auto* figure = plainLabel();
        figure->setObjectName(QString("budget ") + name);
        figure->setMinimumWidth(fontMetrics().horizontalAdvance("10,000 of 10,000"));
        auto* bar = new QProgressBar;
        bar->setAccessibleName(QString(name) + " used of the budget");
        bar->setRange(0, 1000);
        bar->setTextVisible(false);
        bar->setFixedHeight(fontMetrics().height() / 2);
        *meter = {plainLabel(name, TextRole::Muted), bar, figure};
        grid->addWidget(meter->title, row, 0);
        grid->addWidget(bar, row, 1);
        grid->addWidget(figure, row++, 2);
    }
    return meters;
}

void ProbePanel::showWorking(const QString& text)
{
    headline_->setText(text);
    details_->clear();
    activity_->hide();
    adopt_->hide();
    candidates_->reset();
    showScarcestCost({});
    showBudgets();
}

void ProbePanel::showResult(const ProbeResult& result)
{
    headline_->setText(qt(headlineOf(result)));
    details_->setPlainText(qt(fmt::format("{}", fmt::join(detailsOf(result), "\n"))));
    const bool hasFirstAnswer =
        result.ending == ProbeEnding::Running && result.verdict == ProbeVerdict::Limited;
    activity_->setText(qt("Now " + activityOf(result) + ". Stop keeps this answer."));
    activity_->setVisible(hasFirstAnswer);

    showScarcestCost(result.extent);

    adopt_->menu()->clear();
    for (const auto& [title, limits] : adoptablesOf(result)) {
        adopt_->menu()->addAction(plainCaption(qt(title)), this,
                                  [this, limits = limits] { Q_EMIT adopted(limits); });
    }
    adopt_->setVisible(!adopt_->menu()->isEmpty());

    candidates_->setVisible(result.stage != ProbeStage::Check);
    // With no refusal, or nothing else, there is no evidence against any model.
    const bool hasEvidence = result.extent.refusals > 0 && result.extent.accepted > 0 &&
                             result.stage != ProbeStage::Survey;
    if (result.verdict == ProbeVerdict::Limited && !result.limits.empty())
        candidates_->setFound(result.limits);
    else if (hasEvidence)
        candidates_->setCandidates(result.diagnosis.candidates);
    else
        candidates_->reset();
}

void ProbePanel::showBudgets()
{
    meters_->setVisible(run_.isUnderWay());
    details_->setVisible(!run_.isUnderWay());
    close_->setEnabled(!run_.isUnderWay());

    const auto& allowed = run_.store().info().profile.probe;
    const auto& summary = run_.store().summary();
    const auto showCount = [](const Meter& meter, std::uint64_t used, std::uint32_t most) {
        meter.show(static_cast<double>(used) / most, grouped(used), grouped(most));
    };
    showCount(requests_, summary.progress.started, allowed.maxRequests);
    showCount(refusals_, summary.totals.count(Outcome::Throttled), allowed.maxRefusals);
    time_.show(toSeconds(summary.elapsed) / toSeconds(allowed.maxTime),
               describeDuration(std::chrono::floor<std::chrono::seconds>(summary.elapsed)),
               describeDuration(allowed.maxTime));
}

void ProbePanel::showScarcestCost(const ProbeExtent& extent)
{
    cost_.setVisible(!extent.allowed.empty());
    if (extent.allowed.empty())
        return;
    const auto spentOf = [&](const Amount& budget) {
        return amountIn(extent.spent, budget.unit).value_or(0);
    };
    const auto shareOf = [&](const Amount& budget) {
        return spentOf(budget) / std::max(budget.value, 1.0);
    };
    const auto budget = std::ranges::max(extent.allowed, {}, shareOf);
    cost_.title->setText(qt(capitalised(budget.unit)));
    cost_.show(shareOf(budget), grouped(static_cast<std::uint64_t>(spentOf(budget))),
               grouped(static_cast<std::uint64_t>(budget.value)));
}

void ProbePanel::Meter::show(double share, const std::string& used, const std::string& most) const
{
    figure->setText(qt(used + " of " + most));
    bar->setValue(static_cast<int>(std::ceil(std::min(share, 1.0) * bar->maximum())));
}

void ProbePanel::Meter::setVisible(bool visible) const
{
    for (auto* part : std::initializer_list<QWidget*>{title, bar, figure})
        part->setVisible(visible);
}

} // namespace ratescope
