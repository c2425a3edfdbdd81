#include "core/attempts/Wording.h"
#include "core/base/Units.h"
#include "ui/charts/TimeChart.h"
#include "ui/theme/PlainText.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <fmt/format.h>

// How a TimeChart answers the mouse and the keyboard.

namespace ratescope {
namespace {

constexpr double zoomPerStep = 0.8;
constexpr double reach = 8;

} // namespace

std::optional<TimeChart::Hit> TimeChart::nearestMark(
    QPointF position,
    const std::function<void(const QRectF&, const std::function<void(Row, QPointF)>&)>& forEach)
    const
{
    double shortest = zoomed(reach);
    std::optional<Row> nearest;
    forEach(QRectF(position, position).adjusted(-shortest, -shortest, shortest, shortest),
            [&](Row row, QPointF at) {
                if (const double distance = QLineF(position, at).length(); distance <= shortest) {
                    shortest = distance;
                    nearest = row;
                }
            });
    if (!nearest)
        return std::nullopt;
    const auto& attempt = store().rows()[*nearest];
    return Hit{qt(fmt::format("{}, attempt {}, at {:.3f} s: {} after {}\n{}",
                              capitalised(describeCall(attempt, store().names())), attempt.number,
                              toSeconds(attempt.sent), describeResult(attempt, store().names()),
                              describeDuration(attempt.latency), explainDecision(attempt))),
               nearest};
}

std::optional<TimeChart::Hit> TimeChart::explain(QPointF position) const
{
    if (map_.area.isEmpty() || !map_.area.adjusted(-reach, -reach, reach, reach).contains(position))
        return std::nullopt;
    if (auto hit = hitAt(position))
        return hit;
    for (const auto& event : store().markersAndHolds()) {
        if (position.x() > map_.x(event.at) - reach && position.x() < map_.x(event.end()) + reach)
            return Hit{
                qt(fmt::format("At {:.3f} s: {}", toSeconds(event.at), describeEvent(event)))};
    }
    return std::nullopt;
}

bool TimeChart::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::Leave)
        view_.setCursor(std::nullopt);
    // Hovering shows its own tooltip without delay, and the scene would hide it again.
    return event->type() == QEvent::ToolTip || QChartView::viewportEvent(event);
}

void TimeChart::wheelEvent(QWheelEvent* event)
{
    const auto steps = QPointF(event->angleDelta()) / 120;
    if (std::abs(steps.x()) > std::abs(steps.y()))
        view_.pan(map_.timeSpan(-steps.x() * 60));
    else
        view_.zoom(std::pow(zoomPerStep, steps.y()), map_.timeAt(event->position().x()));
}

void TimeChart::mousePressEvent(QMouseEvent* event)
{
    dragged_ = false;
    if (event->button() != Qt::LeftButton)
        return;
    if (const auto series = seriesAt(event->position()))
        view_.toggle(*series);
    else
        grip_ = event->position();
}

void TimeChart::mouseMoveEvent(QMouseEvent* event)
{
    const auto position = event->position();
    if (grip_ &&
        (dragged_ || std::abs(position.x() - grip_->x()) >= QApplication::startDragDistance())) {
        dragged_ = true;
        view_.pan(map_.timeSpan(std::exchange(grip_, position)->x() - position.x()));
    }
    view_.setCursor(map_.area.contains(position) ? std::optional(map_.timeAt(position.x()))
                                                 : std::nullopt);
    const auto series = dragged_ ? std::nullopt : seriesAt(position);
    viewport()->setCursor(series ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const auto hit = series     ? Hit{view_.shows(*series) ? "Click to hide" : "Click to show"}
                     : dragged_ ? std::nullopt
                                : explain(position);
    QToolTip::showText(event->globalPosition().toPoint(), hit ? plainTooltip(hit->text) : QString(),
                       this);
}

void TimeChart::mouseReleaseEvent(QMouseEvent* event)
{
    if (std::exchange(grip_, std::nullopt) && !std::exchange(dragged_, false))
        model_.select(explain(event->position()).value_or(Hit()).row);
}

void TimeChart::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (seriesAt(event->position()))
        mousePressEvent(event);
    else
        view_.follow();
}

void TimeChart::keyPressEvent(QKeyEvent* event)
{
    if (event->key() >= Qt::Key_1 && event->key() <= Qt::Key_9) {
        const auto entries = placedLegend();
        const auto place = static_cast<std::size_t>(event->key() - Qt::Key_1);
        if (place < entries.size() && entries[place].symbol)
            view_.toggle(entries[place].text);
        return;
    }
    const auto selected = model_.selection();
    const auto range = view_.range();
    const auto anchor = selected ? store().rows()[*selected].sent : range.from + range.length() / 2;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return view_.zoom(zoomPerStep * zoomPerStep, anchor);
    case Qt::Key_Minus: return view_.zoom(1 / zoomPerStep / zoomPerStep, anchor);
    case Qt::Key_Left: return view_.pan(-range.length() / 8);
    case Qt::Key_Right: return view_.pan(range.length() / 8);
    case Qt::Key_Home: return view_.follow();
    default: event->ignore();
    }
}

} // namespace ratescope
