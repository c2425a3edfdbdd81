#include "ui/charts/TradeOffPlot.h"

#include "core/tune/Candidates.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Symbols.h"
#include "ui/theme/Theme.h"

#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QHelpEvent>
#include <QToolTip>

namespace ratescope {
namespace {

/// Refusals run from none to millions, and a logarithmic axis cannot show none.
double heightOfRefusals(double refusals)
{
    return std::log10(1 + refusals);
}

Symbol symbolOfTrial(bool losesCalls)
{
    return symbolOf(losesCalls ? Outcome::Permanent : Outcome::Success);
}

} // namespace

TradeOffPlot::TradeOffPlot() : timeAxis_(new QValueAxis), refusalAxis_(new QCategoryAxis)
{
    setObjectName("tradeOff");
    setAccessibleName("Finish time against refusals, for each policy tried");
    setFrameShape(QFrame::NoFrame);
    setViewportUpdateMode(FullViewportUpdate);
    setMinimumHeight(160);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->setMargins({2, 24, 14, 0});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->addAxis(timeAxis_, Qt::AlignBottom);
    chart()->addAxis(refusalAxis_, Qt::AlignLeft);
    refusalAxis_->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    applyTheme();
    setTuning({});
}

void TradeOffPlot::applyTheme()
{
    setBackgroundBrush(theme().surface);
    for (auto* axis : chart()->axes()) {
        axis->setLabelsColor(theme().mutedText);
        axis->setLabelsFont(font());
        axis->setGridLineColor(theme().grid);
        axis->setLinePenColor(theme().line);
        axis->setTruncateLabels(false);
    }
}

void TradeOffPlot::changeEvent(QEvent* event)
{
    QChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        applyTheme();
}

void TradeOffPlot::setTuning(const Tuning& tuning)
{
    tuning_ = tuning;
    Spread time;
    double most = 10;
    time.add(toSeconds(tuning.bestPossible));
    if (tuning.goal.aim == Aim::Deadline)
        time.add(toSeconds(tuning.goal.deadline));
    for (const auto& trial : tuning.trials) {
        time.add(trial.score[Measure::Finish].typical);
        most = std::max(most, trial.score[Measure::Refusals].high);
    }
    timeUnit_ = time.high > 3 * 3600 ? 3600 : time.high > 300 ? 60 : 1;
    const double margin = std::max((time.high - time.low) / 25, 0.01 * time.high + 1e-3);
    timeAxis_->setRange(std::max(time.low - margin, 0.0) / timeUnit_,
                        (time.high + margin) / timeUnit_);
    timeAxis_->setTickCount(7);
    timeAxis_->applyNiceNumbers();
    timeAxis_->setLabelFormat(timeUnit_ == 1 ? "%g s" : timeUnit_ == 60 ? "%g min" : "%g h");
    timeAxis_->setLabelsVisible(!tuning.trials.empty());
    for (const auto& label : refusalAxis_->categoriesLabels())
        refusalAxis_->remove(label);
    refusalAxis_->setStartValue(-1);
    for (std::uint64_t count = 0; count <= static_cast<std::uint64_t>(most);
         count = std::max<std::uint64_t>(count * 10, 10))
        refusalAxis_->append(qt(grouped(count)), heightOfRefusals(static_cast<double>(count)));
    refusalAxis_->setRange(-0.06 * heightOfRefusals(most), 1.08 * heightOfRefusals(most));
    setSelected(0);
}

void TradeOffPlot::setSelected(std::size_t trial)
{
    selected_ = trial;
    viewport()->update();
}

QPointF TradeOffPlot::place(double seconds, double refusals) const
{
    const auto area = chart()->plotArea();
    const auto share = [](const QValueAxis& axis, double value) {
        return (value - axis.min()) / (axis.max() - axis.min());
    };
    return {area.left() + area.width() * share(*timeAxis_, seconds / timeUnit_),
            area.bottom() - area.height() * share(*refusalAxis_, heightOfRefusals(refusals))};
}

QPointF TradeOffPlot::positionOf(std::size_t trial) const
{
    const auto& score = tuning_.trials[trial].score;
    return place(score[Measure::Finish].typical, score[Measure::Refusals].mean);
}

void TradeOffPlot::drawForeground(QPainter* painter, const QRectF& /*exposed*/)
{
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setFont(font());
    paintLegend(*painter);
    if (selected_ >= tuning_.trials.size())
        return;
    const auto area = chart()->plotArea();
    painter->setClipRect(area);
    const auto drawBound = [&](Duration time, const QColor& colour) {
        const double x = place(toSeconds(time), 0).x();
        painter->setPen(QPen(colour, 1.2, Qt::DashLine));
        painter->drawLine(QLineF(x, area.top(), x, area.bottom()));
    };
    drawBound(tuning_.bestPossible, theme().mutedText);
    if (tuning_.goal.aim == Aim::Deadline)
        drawBound(tuning_.goal.deadline, theme().problem);
    for (std::size_t trial = 0; trial < tuning_.trials.size(); ++trial)
        paintSymbol(*painter, symbolOfTrial(tuning_.trials[trial].score.losesCalls()),
                    positionOf(trial), 8);

    const auto& finish = tuning_.trials[selected_].score[Measure::Finish];
    const auto& refusals = tuning_.trials[selected_].score[Measure::Refusals];
    painter->setPen(QPen(theme().text, 1.2));
    painter->drawLine(place(finish.low, refusals.mean), place(finish.high, refusals.mean));
    painter->drawLine(place(finish.mean, refusals.low), place(finish.mean, refusals.high));
    paintSymbol(*painter, {Glyph::Ring, theme().text}, positionOf(selected_), 17);
}

void TradeOffPlot::paintLegend(QPainter& painter) const
{
    const double middle = fontMetrics().height() / 2.0 + 4;
    double x = 8;
    const auto write = [&](const QString& text, const QColor& colour) {
        painter.setPen(colour);
        painter.drawText(QRectF(x, 0, width(), 2 * middle), Qt::AlignVCenter, text);
        x += fontMetrics().horizontalAdvance(text) + 18;
    };
    const auto addEntry = [&](const Symbol& symbol, const QString& text) {
        paintSymbol(painter, symbol, {x + 4, middle}, 9);
        x += 14;
        write(text, theme().mutedText);
    };
    write("Refusals against finish time (simulated)", theme().text);
    addEntry(symbolOfTrial(false), "loses no call");
    addEntry(symbolOfTrial(true), "loses calls");
    addEntry({Glyph::Ring, theme().text}, "chosen, with its range");
    addEntry({Glyph::DashedLine, theme().mutedText}, "best possible");
    if (tuning_.goal.aim == Aim::Deadline)
        addEntry({Glyph::DashedLine, theme().problem}, "deadline");
}

std::optional<std::size_t> TradeOffPlot::trialAt(QPointF position) const
{
    std::optional<std::size_t> nearest;
    double reach = 12;
    for (std::size_t trial = 0; trial < tuning_.trials.size(); ++trial) {
        if (const double distance = QLineF(position, positionOf(trial)).length();
            distance < reach) {
            reach = distance;
            nearest = trial;
        }
    }
    return nearest;
}

void TradeOffPlot::mousePressEvent(QMouseEvent* event)
{
    if (const auto trial = trialAt(event->position()))
        Q_EMIT picked(static_cast<int>(*trial));
}

bool TradeOffPlot::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QChartView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto trial = trialAt(help->pos());
    QToolTip::showText(
        help->globalPos(),
        trial ? plainTooltip(qt(describePolicy(tuning_.trials[*trial].policy))) : QString(), this);
    return true;
}

} // namespace ratescope
