#include "ui/charts/AttemptsChart.h"

#include "ui/charts/MarkLayer.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

namespace ratescope {

AttemptsChart::AttemptsChart(RunModel& model, TimeView& view, const QString& title)
    : TimeChart(title, model, view)
{
    setObjectName("attemptsChart");
}

void AttemptsChart::fitValues()
{
    auto extent = store().extentIn(plotMap().time);
    if (extent.isEmpty())
        extent = {1, 10};
    setValues(extent.firstCall - 0.7, extent.lastCall + 0.7, "", 1);
}

double AttemptsChart::markSize() const
{
    return std::clamp(1.2 / plotMap().valueSpan(1), zoomed(5.5), zoomed(9));
}

int AttemptsChart::paintMarks(QPainter& painter) const
{
    const auto& map = plotMap();
    const double lane = 1 / map.valueSpan(1);
    const double barHeight = std::clamp(lane * 0.5, 1.0, zoomed(5));
    store().forEachWaitSpan(map.viewport(map.area, 2), [&](const WaitSpans::Span& span) {
        // A wait is drawn only as far as it has run.
        const double left = map.boundedX(span.time.from);
        const double right = map.boundedX(std::min(span.time.to, store().now()));
        const double top = std::round(map.y(static_cast<double>(span.lastCall)) - barHeight / 2);
        const double height =
            std::round(lane * static_cast<double>(span.lastCall - span.firstCall) + barHeight);
        painter.fillRect(QRectF(left, top, std::max(right - left, 1.0), height), theme().waitBar);
    });

    const double size = markSize();
    std::vector<MarkLayer::Kind> kinds;
    kinds.reserve(allOutcomes.size());
    for (const auto outcome : allOutcomes)
        kinds.push_back({symbolOf(outcome), outcome == Outcome::Permanent ? size * 1.3 : size});
    MarkLayer layer(painter, map.area, kinds);
    store().forEachAttemptMark(
        map.viewport(map.area, size * markSpacing), [&](Row, const Mark& mark) {
            layer.add(mark.series, {map.x(mark.time), map.y(static_cast<double>(mark.value))});
        });
    return layer.count();
}

std::vector<LegendEntry> AttemptsChart::legend() const
{
    std::vector<LegendEntry> entries;
    entries.reserve(allOutcomes.size() + 1);
    for (const auto outcome : allOutcomes)
        entries.push_back({symbolOf(outcome), qt(nameOf(outcome))});
    entries.push_back({{Glyph::Bar, theme().waitBar}, "wait; a lane for each call"});
    return entries;
}

std::optional<TimeChart::Hit> AttemptsChart::hitAt(QPointF position) const
{
    return nearestMark(position, [&](const QRectF& region, const auto& offer) {
        store().forEachAttemptMark(
            plotMap().viewport(region, markSize() * markSpacing),
            [&](Row row, const Mark&) { offer(row, *positionOf(store().rows()[row])); });
    });
}

std::optional<QPointF> AttemptsChart::positionOf(const Attempt& attempt) const
{
    return QPointF(plotMap().x(attempt.sent), plotMap().y(attempt.call));
}

QString AttemptsChart::emptyText() const
{
    if (!store().rows().empty())
        return {};
    return store().summary().progress.started > 0
               ? "Waiting for the first response…"
               : "Press Run, or first paste your own URL or curl command above.";
}

} // namespace ratescope
