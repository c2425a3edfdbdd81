#include "ui/charts/AttemptsChart.h"

#include "ui/charts/MarkLayer.h"

namespace ratescope {

AttemptsChart::AttemptsChart(RunModel& model, TimeView& view, const QString& title)
    : TimeChart(title, model, view)
{
    setObjectName("attemptsChart");
}

void AttemptsChart::fitValues()
{
    auto extent = visibleExtent();
    if (extent.isEmpty())
        extent = {1, 10};
    setValues(extent.firstCall - 0.7, extent.lastCall + 0.7, "", 1);
}

double AttemptsChart::markSize() const
{
    return std::clamp(1.2 / plotMap().valueSpan(1), zoomed(5.5), zoomed(9));
}

std::array<bool, allOutcomes.size()> AttemptsChart::outcomesShown() const
{
    std::array<bool, allOutcomes.size()> shown{};
    std::ranges::transform(allOutcomes, shown.begin(),
                           [this](Outcome each) { return shows(lookOf(each)); });
    return shown;
}

void AttemptsChart::paintWaits(QPainter& painter) const
{
    const auto& map = plotMap();
    const double lane = 1 / map.valueSpan(1);
    const double barHeight = std::clamp(lane * 0.5, 1.0, zoomed(5));
    const auto colour = symbolOf(waitBarLook()).colour;
    store().forEachWaitSpan(map.viewport(map.area, 2), [&](const WaitSpans::Span& span) {
        // A wait is drawn only as far as it has run.
        const double left = map.boundedX(span.time.from);
        const double right = map.boundedX(std::min(span.time.to, store().now()));
        const double top = std::round(map.y(static_cast<double>(span.lastCall)) - barHeight / 2);
        const double height =
            std::round(lane * static_cast<double>(span.lastCall - span.firstCall) + barHeight);
        painter.fillRect(QRectF(left, top, std::max(right - left, 1.0), height), colour);
    });
}

int AttemptsChart::paintMarks(QPainter& painter) const
{
    const auto& map = plotMap();
    if (shows(waitBarLook()))
        paintWaits(painter);

    const double size = markSize();
    std::vector<MarkLayer::Kind> kinds;
    for (const bool isGhost : {false, true}) {
        for (const auto outcome : allOutcomes) {
            const auto look = lookOf(outcome);
            kinds.push_back({symbolOf(isGhost ? ghostLook(look.glyph) : look),
                             outcome == Outcome::Permanent ? size * 1.3 : size});
        }
    }
    const auto halo = kinds.size();
    kinds.push_back({symbolOf(lostCallLook()), size * haloScale});
    MarkLayer layer(painter, map.area, kinds);
    const auto placeOf = [&](Instant time, std::uint64_t call) {
        return QPointF(map.x(time), map.y(static_cast<double>(call)));
    };
    const auto shown = outcomesShown();
    const bool showsLosses = shows(lostCallLook());

    if (const auto* previous = ghost())
        previous->forEachAttemptMark(
            map.viewport(map.area, size * ghostSpacing), [&](Row, const Mark& mark) {
                if (const auto outcome = static_cast<std::size_t>(outcomeAt(mark)); shown[outcome])
                    layer.add(allOutcomes.size() + outcome, placeOf(mark.time, mark.value));
            });
    store().forEachAttemptMark(
        map.viewport(map.area, size * markSpacing), [&](Row, const Mark& mark) {
            if (const auto outcome = static_cast<std::size_t>(outcomeAt(mark)); shown[outcome])
                layer.add(outcome, placeOf(mark.time, mark.value));
            if (showsLosses && isLoss(mark))
                layer.add(halo, placeOf(mark.time, mark.value));
        });
    for (const auto& event : store().markersAndHolds()) {
        if (const auto* missed = event.as<RunEvent::MissedDeadline>(); missed && showsLosses)
            layer.add(halo, placeOf(event.at, missed->call));
    }
    return layer.count();
}

std::vector<LegendEntry> AttemptsChart::legend() const
{
    const auto& summary = store().summary();
    const auto& totals = summary.totals;
    std::vector<LegendEntry> entries;
    for (const auto outcome : allOutcomes) {
        if (totals.attempts == 0 || totals.count(outcome) > 0)
            entries.push_back(entryFor(lookOf(outcome)));
    }
    if (!totals.isOfProbe()) {
        entries.push_back(entryFor(waitBarLook()));
        if (summary.progress.failed + totals.count(Reason::RunTime) +
                totals.count(Reason::RunAttempts) + totals.count(Reason::RunCost) >
            0)
            entries.push_back(entryFor(lostCallLook()));
    }
    addGhostEntry(entries, Glyph::Circle);
    entries.push_back({std::nullopt, totals.isOfProbe() ? "(a lane for each request)"
                                                        : "(a lane for each call)"});
    return entries;
}

std::optional<TimeChart::Hit> AttemptsChart::hitAt(QPointF position) const
{
    const auto shown = outcomesShown();
    return nearestMark(position, [&](const QRectF& region, const auto& offer) {
        store().forEachAttemptMark(plotMap().viewport(region, markSize() * markSpacing),
                                   [&](Row row, const Mark& mark) {
                                       if (shown[static_cast<std::size_t>(outcomeAt(mark))] ||
                                           (isLoss(mark) && shows(lostCallLook())))
                                           offer(row, *positionOf(store().rows()[row]));
                                   });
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
    if (store().info().kind == RunKind::Watched && store().summary().progress.started == 0)
        return "No request has come. Give your program the local address as its base URL.";
    return store().summary().progress.started > 0
               ? "Waiting for the first response…"
               : "Press Run, or first paste your own URL or curl command above.";
}

} // namespace ratescope
