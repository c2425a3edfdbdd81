#include "ui/charts/RoomChart.h"

#include "ui/charts/Faded.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QValueAxis>

#include <fmt/format.h>

namespace ratescope {
namespace {

/// A lane with its gap, in pixels. The thinnest still holds a line of text.
constexpr double thinnestLane = 11;
constexpr double thickestLane = 32;
/// The lanes for which other charts must make way, however small the window.
constexpr std::size_t lanesAssured = 6;
constexpr double widestName = 125;
constexpr double nameMargin = 8;

std::string percentLeft(double share)
{
    // Only a spent limit reads as 0%.
    return fmt::format("{:.0f}%", share > 0 ? std::max(share * 100, 1.0) : 0);
}

} // namespace

RoomChart::RoomChart(RunModel& model, TimeView& view, const QString& title)
    : TimeChart(title, model, view)
{
    setObjectName("roomChart");
    valueAxis().setVisible(false);
}

void RoomChart::setExtraLane(std::optional<RoomLane> lane)
{
    extra_ = std::move(lane);
    scheduleRefresh();
}

std::vector<const RoomLane*> RoomChart::lanes() const
{
    std::vector<const RoomLane*> all;
    const auto run = model().wholeRun();
    for (const auto& lane : run->roomLanes())
        all.push_back(&lane);
    if (extra_)
        all.push_back(&*extra_);
    return all;
}

std::vector<const RoomLane*> RoomChart::lanesShown() const
{
    auto shown = lanes();
    const auto fitting =
        static_cast<std::size_t>(std::max(plotMap().area.height() / zoomed(thinnestLane), 1.0));
    shown.resize(std::min(shown.size(), fitting));
    return shown;
}

std::pair<int, int> RoomChart::heightRange() const
{
    const auto heightOf = [this](std::size_t count, double each) {
        // The frame that shows the focus lies outside the plot.
        return qCeil(heightAroundPlot() + static_cast<double>(count) * zoomed(each)) +
               2 * std::max(frameWidth(), 1);
    };
    const auto count = lanes().size();
    return {heightOf(std::min(count, lanesAssured), thinnestLane), heightOf(count, thickestLane)};
}

void RoomChart::fitValues()
{
    const QFontMetricsF metrics(labelFont());
    double widest = 0;
    for (const auto* lane : lanes())
        widest = std::max(widest, metrics.horizontalAdvance(qt(lane->name)));
    view().setLabelWidth(
        std::ceil(sharedTop(std::min(widest, zoomed(widestName))) + zoomed(2 * nameMargin + 3)));
}

QRectF RoomChart::trackOf(std::size_t lane, std::size_t count) const
{
    const auto& area = plotMap().area;
    const double pitch = std::floor(area.height() / static_cast<double>(count));
    const double space = std::round(std::min(pitch / 6, zoomed(5)));
    return {area.left(), std::round(area.top()) + pitch * static_cast<double>(lane), area.width(),
            pitch - space};
}

int RoomChart::paintMarks(QPainter& painter) const
{
    const auto shown = lanesShown();
    for (std::size_t lane = 0; lane < shown.size(); ++lane) {
        const auto track = trackOf(lane, shown.size());
        paintLane(painter, *shown[lane], track);
        paintLabels(painter, *shown[lane], track);
    }
    return static_cast<int>(shown.size());
}

void RoomChart::paintLane(QPainter& painter, const RoomLane& lane, const QRectF& track) const
{
    const auto& map = plotMap();
    const TimeRange seen{map.time.from, std::min(map.time.to, store().now())};
    const auto x = [&](Instant time) { return std::round(map.x(time)); };
    std::vector<std::pair<RoomSource, std::vector<RoomSeries::Stretch>>> visible;
    // Only the time of which something is known is tinted, or the rest would read as spent.
    TimeRange known{seen.to, seen.from};
    for (const auto& [source, series] : lane.series()) {
        if (auto stretches = series->stretches(seen, map.timeSpan(1));
            !stretches.empty() && shows(lookOf(source))) {
            known = {std::min(known.from, stretches.front().time.from),
                     std::clamp(stretches.back().time.to, known.to, std::max(known.to, seen.to))};
            visible.emplace_back(source, std::move(stretches));
        }
    }
    painter.setPen(theme().grid);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(track.adjusted(0, 0, -1, -1));
    if (!visible.empty())
        painter.fillRect(
            QRectF(QPointF(x(known.from), track.top()), QPointF(x(known.to), track.bottom())),
            faded(theme().mutedText, 0.1F));

    const double line = std::floor(zoomed(1.2));
    const auto y = [&](double share) {
        return std::round(track.top() + (1 - share) * (track.height() - line));
    };
    const auto paint = [&](const auto& stretches, const QColor& colour, bool filled) {
        for (const auto& [time, low, high] : stretches)
            painter.fillRect(QRectF(QPointF(x(time.from), y(high)),
                                    QPointF(x(time.to), y(filled ? 0 : low) + line)),
                             colour);
    };
    for (const auto& [source, stretches] : visible) {
        const auto colour = symbolOf(lookOf(source)).colour;
        if (visible.front().first != RoomSource::TrueLevel)
            paint(stretches, faded(colour, roomTint), true);
        paint(stretches, colour, source == RoomSource::TrueLevel);
    }
}

void RoomChart::paintLabels(QPainter& painter, const RoomLane& lane, const QRectF& track) const
{
    painter.save();
    painter.setClipping(false);
    painter.setFont(labelFont());
    painter.setPen(theme().mutedText);
    const double margin = zoomed(nameMargin);
    constexpr auto centred = static_cast<int>(Qt::AlignVCenter) | Qt::TextDontClip;
    const QRectF left(margin, track.top(), track.left() - 2 * margin, track.height());
    painter.drawText(left, centred | Qt::AlignRight,
                     painter.fontMetrics().elidedText(qt(lane.name), Qt::ElideMiddle,
                                                      static_cast<int>(left.width())));

    const auto time = std::min(view().cursor().value_or(plotMap().time.to), store().now());
    for (const auto& [source, series] : lane.series()) {
        if (const auto share = series->at(time); share && shows(lookOf(source))) {
            painter.drawText(QRectF(track.right(), track.top(), zoomed(40), track.height()),
                             centred | Qt::AlignRight, qt(percentLeft(*share)));
            break;
        }
    }
    painter.restore();
}

std::vector<LegendEntry> RoomChart::legend() const
{
    const auto all = lanes();
    std::vector<LegendEntry> entries;
    for (const auto source : {RoomSource::TrueLevel, RoomSource::Advertised, RoomSource::Own}) {
        if (std::ranges::any_of(all, [&](const RoomLane* lane) {
                return !lane->series()[static_cast<std::size_t>(source)].second->isEmpty();
            }))
            entries.push_back(entryFor(lookOf(source)));
    }
    const auto hidden = all.size() - lanesShown().size();
    entries.push_back({std::nullopt, hidden > 0
                                         ? qt("(no room for " + counted(hidden, "more lane") + ")")
                                         : "(each lane from empty to full)"});
    return entries;
}

QString RoomChart::emptyText() const
{
    return store().rows().empty() ? "" : "This run shows no limit's level and no quota.";
}

std::optional<TimeChart::Hit> RoomChart::hitAt(QPointF position) const
{
    const auto shown = lanesShown();
    const auto time = plotMap().timeAt(position.x());
    for (std::size_t index = 0; index < shown.size() && time <= store().now(); ++index) {
        if (!trackOf(index, shown.size()).contains(position))
            continue;
        const auto& lane = *shown[index];
        std::string text;
        for (const auto& [source, series] : lane.series()) {
            if (const auto share = series->at(time))
                text += fmt::format("\n{} left, {}", percentLeft(*share), lookOf(source).label);
        }
        if (!text.empty())
            return Hit{qt(fmt::format("{}, at {:.3f} s:{}", lane.name, toSeconds(time), text))};
    }
    return std::nullopt;
}

} // namespace ratescope
