#include "ui/charts/TimeChart.h"

#include "core/attempts/Wording.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QGraphicsLayout>
#include <QValueAxis>

namespace ratescope {
namespace {

constexpr double usualLineHeight = 15;
constexpr double headingHeight = 25;
constexpr double widestMarkerLabel = 280;

void setTicks(QValueAxis& axis, double low, double high, double step, const QString& unit)
{
    // With the new range and the old step, Qt could lay out millions of ticks in between.
    if (step > axis.tickInterval())
        axis.setTickInterval(step);
    axis.setRange(low, high);
    axis.setTickInterval(step);
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
    if (const auto format = "%." + QString::number(decimals) + "f" + unit;
        axis.labelFormat() != format)
        axis.setLabelFormat(format);
}

} // namespace

TimeChart::TimeChart(QString title, RunModel& model, TimeView& view)
    : title_(std::move(title)), model_(model), view_(view), timeAxis_(new QValueAxis),
      valueAxis_(new QValueAxis)
{
    setAccessibleName(title_ + " chart");
    setAccessibleDescription(
        "Plus and minus zoom, the arrow keys pan, and Home shows the whole run. "
        "The keys 1 to 9 hide or show the series of the legend.");
    setFrameShape(QFrame::NoFrame);
    setMouseTracking(true);
    setViewportUpdateMode(QGraphicsView::FullViewportUpdate);
    setMinimumHeight(72);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->setMargins({});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->addAxis(timeAxis_, Qt::AlignBottom);
    chart()->addAxis(valueAxis_, Qt::AlignLeft);
    for (auto* axis : {timeAxis_, valueAxis_}) {
        axis->setTickType(QValueAxis::TicksDynamic);
        axis->setTickInterval(1);
    }

    connect(&model_, &RunModel::replaced, this, &TimeChart::scheduleRefresh);
    connect(&model_, &RunModel::grew, this, &TimeChart::scheduleRefresh);
    connect(&view_, &TimeView::rangeChanged, this, &TimeChart::scheduleRefresh);
    connect(&view_, &TimeView::seriesToggled, this, &TimeChart::scheduleRefresh);
    connect(&model_, &RunModel::selectionChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&view_, &TimeView::cursorChanged, viewport(), qOverload<>(&QWidget::update));
}

void TimeChart::setLabels(bool markers, bool timeAxis)
{
    labelsMarkers_ = markers;
    timeAxis_->setLabelsVisible(timeAxis);
    scheduleRefresh();
}

void TimeChart::shareScaleWith(TimeChart& other)
{
    peers_.emplace_back(&other);
    other.peers_.emplace_back(this);
}

double TimeChart::sharedTop(double needed)
{
    const bool changed = std::exchange(neededTop_, needed) != needed;
    for (const auto& peer : peers_) {
        if (!peer)
            continue;
        needed = std::max(needed, peer->neededTop_);
        if (changed)
            peer->scheduleRefresh();
    }
    return needed;
}

const RunStore* TimeChart::ghost() const
{
    return shows(ghostLook()) ? model_.previousRun() : nullptr;
}

Extent TimeChart::visibleExtent() const
{
    auto extent = store().extentIn(map_.time);
    if (const auto* previous = ghost())
        extent.widen(previous->extentIn(map_.time));
    return extent;
}

double TimeChart::zoomed(double pixels) const
{
    return pixels * std::max(1.0, fontMetrics().height() / usualLineHeight);
}

double TimeChart::heightAroundPlot() const
{
    return zoomed(headingHeight + (timeAxis_->labelsVisible() ? 24 : 7));
}

QFont TimeChart::textFont() const
{
    // A painter takes what a font leaves open from the viewport's, and Qt leaves that one large
    // when the chart moves out of a page with large type.
    auto sized = font();
    sized.setPointSizeF(sized.pointSizeF());
    return sized;
}

QFont TimeChart::labelFont() const
{
    auto small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    return small;
}

void TimeChart::scheduleRefresh()
{
    // However much changes in one turn of the event loop, it costs one refresh.
    if (isVisible() && !std::exchange(refreshDue_, true))
        QMetaObject::invokeMethod(this, &TimeChart::refresh, Qt::QueuedConnection);
}

void TimeChart::refresh()
{
    refreshDue_ = false;
    map_.time = view_.range();
    map_.area = QRectF(viewport()->rect())
                    .adjusted(std::max(zoomed(58), view_.labelWidth()), zoomed(headingHeight),
                              -zoomed(48), zoomed(headingHeight) - heightAroundPlot());
    if (map_.area.isEmpty())
        return;
    if (chart()->plotArea() != map_.area) {
        chart()->setPlotArea(map_.area);
        // Left alone, the axes would keep their old places until their range next changed.
        chart()->layout()->invalidate();
    }
    if (backgroundBrush() != theme().surface)
        setBackgroundBrush(theme().surface);
    styleAxis(*timeAxis_);
    styleAxis(*valueAxis_);

    const auto step = roundTimeStep(map_.timeSpan(zoomed(85)));
    const auto [unit, unitName] = step >= 1h     ? std::pair(3600.0, " h")
                                  : step >= 1min ? std::pair(60.0, " min")
                                                 : std::pair(1.0, " s");
    setTicks(*timeAxis_, toSeconds(map_.time.from) / unit, toSeconds(map_.time.to) / unit,
             toSeconds(step) / unit, unitName);
    fitValues();
    chart()->layout()->activate();
    viewport()->update();
}

void TimeChart::styleAxis(QValueAxis& axis) const
{
    const auto small = labelFont();
    if (axis.labelsFont() == small && axis.labelsColor() == theme().mutedText)
        return;
    axis.setLabelsFont(small);
    axis.setLabelsColor(theme().mutedText);
    axis.setGridLineColor(theme().grid);
    axis.setLineVisible(false);
    axis.setTruncateLabels(false);
}

void TimeChart::setValues(double bottom, double top, const QString& unit, double smallestStep,
                          double labelScale)
{
    map_.bottom = bottom;
    map_.top = top;
    valueAxis_->setReverse(bottom > top);
    // However low the plot, a second label must give it a scale.
    const double spacing = std::min(zoomed(24), map_.area.height() / 2.5);
    const double step = roundStep(std::max(map_.valueSpan(spacing) * labelScale, smallestStep));
    setTicks(*valueAxis_, std::min(bottom, top) * labelScale, std::max(bottom, top) * labelScale,
             step, unit);
}

void TimeChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/)
{
    if (map_.area.isEmpty())
        return;
    painter->setFont(textFont());
    paintHeading(*painter);
    painter->save();
    painter->setClipRect(map_.area.adjusted(0, -zoomed(4), 0, zoomed(4)));
    marksDrawn_ = paintMarks(*painter);
    if (const auto text = emptyText();
        marksDrawn_ == 0 && !text.isEmpty() && showsAllOf(legend())) {
        painter->setPen(theme().mutedText);
        painter->drawText(map_.area, Qt::AlignCenter, text);
    }
    paintEvents(*painter);
    paintPointers(*painter);
    painter->restore();
}

void TimeChart::paintEvents(QPainter& painter) const
{
    // Labels stand at the bottom, clear of the newest calls, and step up to clear each other.
    std::array<double, 3> rowEnds{};
    double lastX = -1;
    for (const auto& event : store().markersAndHolds()) {
        const bool isHold = event.as<RunEvent::Hold>() != nullptr;
        if (event.at > map_.time.to || event.end() < map_.time.from)
            continue;
        const double x = std::round(map_.boundedX(event.at));
        if (isHold) {
            auto shade = theme().mutedText;
            shade.setAlpha(38);
            painter.fillRect(QRectF(QPointF(x, map_.area.top()),
                                    QPointF(map_.boundedX(event.end()), map_.area.bottom())),
                             shade);
        } else if (std::exchange(lastX, x) != x) {
            painter.setPen(QPen(theme().text, 1, Qt::DashLine));
            painter.drawLine(QLineF(x, map_.area.top(), x, map_.area.bottom()));
        }

        auto* row = std::ranges::find_if(rowEnds, [&](double end) { return end < x; });
        if (!labelsMarkers_ || row == rowEnds.end() || (isHold && row != rowEnds.begin()))
            continue;
        const auto text = fontMetrics().elidedText(qt(describeEvent(event)), Qt::ElideRight,
                                                   static_cast<int>(zoomed(widestMarkerLabel)));
        QRectF box(x + 2,
                   map_.area.bottom() - zoomed(18) * static_cast<double>(row - rowEnds.begin() + 1),
                   fontMetrics().horizontalAdvance(text) + zoomed(8), zoomed(17));
        box.moveRight(std::min(box.right(), map_.area.right() - 1));
        *row = box.right();
        painter.setPen(theme().line);
        painter.setBrush(theme().window);
        painter.drawRect(box);
        painter.setPen(theme().text);
        painter.drawText(box, Qt::AlignCenter, text);
    }
}

void TimeChart::paintPointers(QPainter& painter) const
{
    const auto drawRule = [&](Instant time, const QColor& colour) {
        painter.setPen(colour);
        painter.drawLine(
            QLineF(map_.boundedX(time), map_.area.top(), map_.boundedX(time), map_.area.bottom()));
    };
    if (const auto cursor = view_.cursor())
        drawRule(*cursor, theme().mutedText);
    if (const auto row = model_.selection()) {
        const auto& attempt = store().rows()[*row];
        drawRule(attempt.sent, theme().accent);
        if (const auto position = positionOf(attempt);
            position && map_.area.adjusted(-9, -9, 9, 9).contains(*position)) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(QPen(theme().text, 1.6));
            painter.setBrush(Qt::NoBrush);
            painter.drawEllipse(*position, zoomed(7), zoomed(7));
        }
    }
}

void TimeChart::resizeEvent(QResizeEvent* event)
{
    QChartView::resizeEvent(event);
    scheduleRefresh();
}

void TimeChart::changeEvent(QEvent* event)
{
    QChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange ||
        event->type() == QEvent::StyleChange)
        scheduleRefresh();
}

void TimeChart::showEvent(QShowEvent* event)
{
    QChartView::showEvent(event);
    scheduleRefresh();
}

} // namespace ratescope
