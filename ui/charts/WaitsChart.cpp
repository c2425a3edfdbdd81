#include "ui/charts/WaitsChart.h"

#include "ui/charts/MarkLayer.h"
#include "ui/theme/Theme.h"

namespace ratescope {
namespace {

constexpr double waitMarkSize = 6.5;
constexpr double microsecondsPerSecond = 1e6;

/// In the order of RunStore::WaitSeries.
std::array<Symbol, 3> waitSymbols()
{
    return {{{Glyph::Dash, theme().hint},
             {Glyph::Ring, theme().backoff},
             {Glyph::Square, theme().hint}}};
}

} // namespace

WaitsChart::WaitsChart(RunModel& model, TimeView& view, const QString& title)
    : TimeChart(title, model, view)
{
    setObjectName("waitsChart");
}

void WaitsChart::fitValues()
{
    const double longest = sharedTop(toSeconds(store().extentIn(plotMap().time).longestWait));
    const double top = longest > 0 ? longest * 1.12 : 1;
    if (top < 1)
        setValues(0, top, " ms", 0.001, 1000);
    else if (top > 600)
        setValues(0, top, " min", 1, 1.0 / 60);
    else
        setValues(0, top, " s", 0.1);
}

void WaitsChart::forEachMark(const QRectF& region,
                             const std::function<void(Row, std::uint8_t, QPointF)>& visit) const
{
    const auto& map = plotMap();
    store().forEachWaitMark(
        map.viewport(region, zoomed(waitMarkSize) * markSpacing, microsecondsPerSecond),
        [&](Row row, const Mark& mark) {
            visit(
                row, mark.series,
                {map.x(mark.time), map.y(static_cast<double>(mark.value) / microsecondsPerSecond)});
        });
}

int WaitsChart::paintMarks(QPainter& painter) const
{
    const auto symbols = waitSymbols();
    const double size = zoomed(waitMarkSize);
    MarkLayer layer(painter, plotMap().area,
                    {{symbols[0], size}, {symbols[1], size}, {symbols[2], size}});
    forEachMark(plotMap().area,
                [&](Row, std::uint8_t series, QPointF at) { layer.add(series, at); });
    return layer.count();
}

std::vector<LegendEntry> WaitsChart::legend() const
{
    const auto symbols = waitSymbols();
    return {{symbols[1], "own back-off"},
            {symbols[2], "server's hint"},
            {symbols[0], "hint that did not set the wait"}};
}

std::optional<TimeChart::Hit> WaitsChart::hitAt(QPointF position) const
{
    return nearestMark(position, [&](const QRectF& region, const auto& offer) {
        forEachMark(region, [&](Row row, std::uint8_t, QPointF at) { offer(row, at); });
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
    return store().rows().empty() ? "" : "No call waited here.";
}

} // namespace ratescope
