#include "ui/charts/WaitsChart.h"

#include "ui/charts/MarkLayer.h"

namespace ratescope {
namespace {

constexpr double waitMarkSize = 6.5;
constexpr double microsecondsPerSecond = 1e6;

} // namespace

WaitsChart::WaitsChart(RunModel& model, TimeView& view, const QString& title)
    : TimeChart(title, model, view)
{
    setObjectName("waitsChart");
}

void WaitsChart::fitValues()
{
    const double longest = sharedTop(toSeconds(visibleExtent().longestWait));
    const double top = longest > 0 ? longest * 1.12 : 1;
    if (top < 1)
        setValues(0, top, " ms", 0.001, 1000);
    else if (top > 600)
        setValues(0, top, " min", 1, 1.0 / 60);
    else
        setValues(0, top, " s", 0.1);
}

void WaitsChart::forEachMark(const RunStore& run, const QRectF& region, double spacing,
                             const std::function<void(Row, std::uint8_t, QPointF)>& visit) const
{
    const auto& map = plotMap();
    std::array<bool, allWaitSeries.size()> shown{};
    std::ranges::transform(allWaitSeries, shown.begin(),
                           [this](WaitSeries each) { return shows(lookOf(each)); });
    run.forEachWaitMark(map.viewport(region, zoomed(waitMarkSize) * spacing, microsecondsPerSecond),
                        [&](Row row, const Mark& mark) {
                            if (shown[mark.series])
                                visit(row, mark.series,
                                      {map.x(mark.time), map.y(static_cast<double>(mark.value) /
                                                               microsecondsPerSecond)});
                        });
}

int WaitsChart::paintMarks(QPainter& painter) const
{
    std::vector<MarkLayer::Kind> kinds;
    for (const bool isGhost : {false, true}) {
        for (const auto series : allWaitSeries) {
            const auto look = lookOf(series);
            kinds.push_back(
                {symbolOf(isGhost ? ghostLook(look.glyph) : look), zoomed(waitMarkSize)});
        }
    }
    const auto& area = plotMap().area;
    MarkLayer layer(painter, area, kinds);
    if (const auto* previous = ghost())
        forEachMark(*previous, area, ghostSpacing, [&](Row, std::uint8_t series, QPointF at) {
            layer.add(allWaitSeries.size() + series, at);
        });
    forEachMark(store(), area, markSpacing,
                [&](Row, std::uint8_t series, QPointF at) { layer.add(series, at); });
    return layer.count();
}

std::vector<LegendEntry> WaitsChart::legend() const
{
    std::vector entries{entryFor(lookOf(WaitSeries::Backoff)), entryFor(lookOf(WaitSeries::Hint)),
                        entryFor(lookOf(WaitSeries::HintPassedOver))};
    addGhostEntry(entries, Glyph::Ring);
    return entries;
}

std::optional<TimeChart::Hit> WaitsChart::hitAt(QPointF position) const
{
    return nearestMark(position, [&](const QRectF& region, const auto& offer) {
        forEachMark(store(), region, markSpacing,
                    [&](Row row, std::uint8_t, QPointF at) { offer(row, at); });
    });
}

std::optional<QPointF> WaitsChart::positionOf(const Attempt& attempt) const
{
    if (!attempt.wait)
        return std::nullopt;
    return QPointF(plotMap().x(attempt.ended()), plotMap().y(toSeconds(*attempt.wait)));
}

QString WaitsChart::emptyText() const
{
    return store().rows().empty() ? "" : "No call waited to retry here.";
}

} // namespace ratescope
