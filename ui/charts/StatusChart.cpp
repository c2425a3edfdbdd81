#include "ui/charts/StatusChart.h"

#include "core/base/Units.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr double statusHeadroom = 1.1;
/// In place of a value, where a line pauses: a pace of zero means that there is no pace.
constexpr double noPace = -1;
constexpr double narrowestSlice = 9;
/// A line that steps more often than this would hide the bars.
constexpr double narrowestStep = 3;
/// A slice with fewer attempts than this would show single attempts as tall spikes.
constexpr double attemptsPerSlice = 4;
constexpr int fewestSlices = 10;

std::vector<Look> statusLooksOf(const RunStore& run)
{
    std::vector<StatusKey> keys;
    keys.reserve(run.sendTimes().size());
    for (const auto& status : run.sendTimes())
        keys.push_back(status.first);
    return looksOf(keys);
}

/// It would be drawn as thousands a second.
bool hasOneAttempt(const RunStore& run)
{
    return run.rows().size() == 1;
}

/// The shortest slice that holds enough of the run's attempts.
Duration sliceToFill(const RunStore& run, TimeRange seen)
{
    double inView = 0;
    for (const auto& [key, times] : run.sendTimes())
        inView += static_cast<double>(std::ranges::upper_bound(times, seen.to) -
                                      std::ranges::lower_bound(times, seen.from));
    const auto filled = std::max<Duration>(std::min(seen.to, run.now()) - seen.from, 0s);
    return std::min(scaled(filled, attemptsPerSlice / std::max(inView, 1.0)),
                    seen.length() / fewestSlices);
}

/// One step for each slice, at the line's mean over it. Gaps stay as they are.
StatusChart::Steps averaged(const StatusChart::Steps& steps, Duration slice)
{
    StatusChart::Steps means;
    double seconds = 0;
    for (auto step = steps.begin(); step != steps.end(); ++step) {
        const double length = step + 1 == steps.end() ? 0 : toSeconds(step[1].first - step->first);
        if (means.empty() || means.back().second == noPace || step->second == noPace ||
            length > toSeconds(slice) ||
            step->first.time_since_epoch() / slice !=
                means.back().first.time_since_epoch() / slice) {
            means.push_back(*step);
            seconds = length;
        } else if (length > 0) {
            seconds += length;
            means.back().second = std::lerp(means.back().second, step->second, length / seconds);
        }
    }
    return means;
}

} // namespace

StatusChart::StatusChart(RunModel& model, TimeView& view, const QString& title)
    : TimeChart(title, model, view)
{
    setObjectName("statusChart");
}

TimeRange StatusChart::sliceAt(std::size_t index) const
{
    const auto from = firstSlice_ + slice_ * static_cast<std::int64_t>(index);
    return {from, from + slice_};
}

void StatusChart::fitValues()
{
    chooseSlices();
    layers_ = hasOneAttempt(store()) ? std::vector<Layer>() : layersOf(store());
    auto most = std::ranges::max(stacksOf(layers_));
    ghostLayers_.clear();
    if (const auto* previous = ghost()) {
        ghostLayers_.push_back({{}, ghostLook(), stacksOf(layersOf(*previous))});
        most = std::max(most, std::ranges::max(ghostLayers_.front().counts));
    }
    const double highest = static_cast<double>(most) / toSeconds(slice_);
    // A pace far above the traffic binds nothing, and would flatten the bars.
    const double needed = sharedTop(std::clamp(highestPace(), highest, 2 * highest));
    const double top = (needed > 0 ? needed : 10) * statusHeadroom;
    setValues(0, top, "/s", 0.001);
    tracePace(top);
}

void StatusChart::chooseSlices()
{
    const auto& map = plotMap();
    auto needed = std::max(map.timeSpan(zoomed(narrowestSlice)), sliceToFill(store(), map.time));
    // In bars of another width, the same burst would read as another rate.
    for (const auto& peer : peers()) {
        if (const auto* other = dynamic_cast<const StatusChart*>(peer.data()))
            needed = std::max(needed, sliceToFill(other->store(), map.time));
    }
    slice_ = roundTimeStep(needed);
    firstSlice_ =
        Instant{std::max<Duration>(map.time.from.time_since_epoch(), 0s) / slice_ * slice_};
    slices_ = static_cast<std::size_t>((map.time.to - firstSlice_) / slice_) + 1;
}

std::vector<StatusChart::Layer> StatusChart::layersOf(const RunStore& run) const
{
    std::vector<Layer> layers;
    const auto looks = statusLooksOf(run);
    for (std::size_t place = 0; const auto& [key, times] : run.sendTimes()) {
        const auto& look = looks[place++];
        if (!shows(look))
            continue;
        auto& layer = layers.emplace_back(Layer{key, look});
        auto from = std::ranges::lower_bound(times, firstSlice_);
        for (std::size_t index = 0; index < slices_; ++index) {
            const auto to = std::lower_bound(from, times.end(), sliceAt(index).to);
            layer.counts.push_back(static_cast<std::size_t>(to - std::exchange(from, to)));
        }
    }
    return layers;
}

std::vector<std::size_t> StatusChart::stacksOf(const std::vector<Layer>& layers) const
{
    std::vector<std::size_t> stacks(slices_);
    for (const auto& layer : layers)
        std::ranges::transform(stacks, layer.counts, stacks.begin(), std::plus());
    return stacks;
}

double StatusChart::highestPace() const
{
    double highest = 0;
    for (const auto& [at, pace] : store().paces())
        highest = std::max(highest, pace.perSecond);
    return shows(paceLook()) ? highest : 0;
}

void StatusChart::tracePace(double top)
{
    const auto& map = plotMap();
    pace_.clear();
    for (const auto& [at, pace] : store().paces()) {
        if (at > map.time.to)
            continue;
        if (!pace_.empty() &&
            (at < map.time.from ||
             (pace_.size() > 1 && at - pace_[pace_.size() - 2].first < map.timeSpan(1))))
            pace_.pop_back();
        pace_.emplace_back(at, pace.perSecond == 0 ? noPace : std::min(pace.perSecond / top, 2.0));
    }
    if (static_cast<double>(pace_.size()) > map.area.width() / zoomed(narrowestStep))
        pace_ = averaged(pace_, roundTimeStep(map.timeSpan(zoomed(narrowestSlice))));
}

int StatusChart::paintMarks(QPainter& painter) const
{
    int drawn = paintLayers(painter, ghostLayers_);
    drawn += paintLayers(painter, layers_);
    if (shows(paceLook()))
        paintPace(painter);
    return drawn;
}

int StatusChart::paintLayers(QPainter& painter, const std::vector<Layer>& layers) const
{
    const auto& map = plotMap();
    int drawn = 0;
    std::vector<QColor> colours(layers.size());
    std::ranges::transform(layers, colours.begin(),
                           [](const Layer& layer) { return symbolOf(layer.look).colour; });
    for (std::size_t index = 0; index < slices_; ++index) {
        const double left = std::round(map.boundedX(sliceAt(index).from));
        const double width = std::round(map.boundedX(sliceAt(index).to)) - left - 1;
        double base = std::round(map.area.bottom());
        for (std::size_t place = 0; place < layers.size(); ++place) {
            const auto& layer = layers[place];
            if (layer.counts[index] == 0)
                continue;
            // At least a pixel, so that one failure among thousands still shows.
            const double height = std::max(std::round(static_cast<double>(layer.counts[index]) /
                                                      toSeconds(slice_) / map.valueSpan(1)),
                                           1.0);
            base -= height;
            painter.fillRect(QRectF(left, base, width, height), colours[place]);
            ++drawn;
        }
    }
    return drawn;
}

void StatusChart::paintPace(QPainter& painter) const
{
    const auto& map = plotMap();
    QList<QLineF> segments;
    for (auto step = pace_.begin(); step != pace_.end(); ++step) {
        const auto next = step + 1 == pace_.end()
                              ? std::pair(std::max(store().now(), step->first), noPace)
                              : step[1];
        const auto y = [&](double share) { return map.area.bottom() - share * map.area.height(); };
        const QPointF corner(map.boundedX(next.first), y(step->second));
        if (step->second != noPace)
            segments.emplace_back(QPointF(map.boundedX(step->first), corner.y()), corner);
        if (step->second != noPace && next.second != noPace)
            segments.emplace_back(corner, QPointF(corner.x(), y(next.second)));
    }
    const double width = std::floor(zoomed(1.2));
    // A rim keeps the line readable across the bars. Below the line it would wipe out low ones.
    painter.translate(0, -width);
    painter.setPen(QPen(theme().surface, width));
    painter.drawLines(segments);
    painter.translate(0, width);
    painter.setPen(QPen(symbolOf(paceLook()).colour, width));
    painter.drawLines(segments);
}

QString StatusChart::emptyText() const
{
    return hasOneAttempt(store()) ? "One attempt has no rate." : "";
}

std::vector<LegendEntry> StatusChart::legend() const
{
    auto looks = statusLooksOf(store());
    if (!pace_.empty())
        looks.push_back(paceLook());
    std::vector<LegendEntry> entries(looks.size());
    std::ranges::transform(looks, entries.begin(), entryFor);
    addGhostEntry(entries, Glyph::Square);
    return entries;
}

std::optional<TimeChart::Hit> StatusChart::hitAt(QPointF position) const
{
    const auto time = plotMap().timeAt(position.x());
    const auto index = static_cast<std::size_t>((time - firstSlice_) / slice_);
    if (time < firstSlice_ || index >= slices_)
        return std::nullopt;
    const auto slice = sliceAt(index);
    QString text;
    std::optional<StatusKey> pointedAt;
    double stacked = 0;
    for (const auto& layer : layers_) {
        if (layer.counts[index] == 0)
            continue;
        text += '\n' + qt(grouped(layer.counts[index])) + " × " + qt(layer.look.label);
        if (!pointedAt || plotMap().valueAt(position.y()) > stacked)
            pointedAt = layer.key;
        stacked += static_cast<double>(layer.counts[index]) / toSeconds(slice_);
    }
    if (!pointedAt)
        return std::nullopt;

    Hit hit{qt(fmt::format("From {} s to {} s:", formatNumber(toSeconds(slice.from)),
                           formatNumber(toSeconds(slice.to)))) +
            text};
    const auto& rows = store().rows();
    const auto first =
        std::find_if(std::ranges::lower_bound(rows, slice.from, {}, &Attempt::ended), rows.end(),
                     [&](const Attempt& attempt) {
                         return slice.contains(attempt.sent) &&
                                StatusKey(attempt.outcome, attempt.status) == pointedAt;
                     });
    if (first != rows.end())
        hit.row = static_cast<Row>(first - rows.begin());
    return hit;
}

} // namespace ratescope
