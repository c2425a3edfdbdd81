#include "core/results/RoomLanes.h"

#include "core/attempts/RunNames.h"
#include "core/base/Text.h"

namespace ratescope {
namespace {

using LevelSource = RunEvent::Level::Source;

/// More than any run traces; only a damaged recording holds as many.
constexpr std::size_t mostSeries = 100;

RoomSeries& seriesIn(RoomLane& lane, LevelSource source)
{
    if (source == LevelSource::RetryBudget)
        return lane.own;
    return source == LevelSource::Server ? lane.trueLevel : lane.advertised;
}

std::string laneName(LevelSource source, std::string_view limit)
{
    if (source == LevelSource::RetryBudget)
        return "retry budget";
    return limit.empty() || limit == unnamedLimit ? "limit" : printable(limit);
}

} // namespace

void RoomSeries::add(Instant at, double share)
{
    points_.push_back(
        {points_.empty() ? at : std::max(at, points_.back().at), std::clamp(share, 0.0, 1.0)});
}

std::optional<double> RoomSeries::at(Instant time) const
{
    const auto next = std::ranges::upper_bound(points_, time, {}, &Point::at);
    return next == points_.begin() || time > end_ ? std::nullopt : std::optional(next[-1].share);
}

std::vector<RoomSeries::Stretch> RoomSeries::stretches(TimeRange range, Duration step) const
{
    step = std::max<Duration>(step, 1us);
    range.to = std::min(range.to, end_);
    std::vector<Stretch> found;
    auto held = at(range.from);
    auto reached = range.from;
    const auto holdUntil = [&](Instant until) {
        if (held && until > reached)
            found.push_back({{reached, until}, *held, *held});
    };
    auto point = std::ranges::upper_bound(points_, range.from, {}, &Point::at);
    while (point != points_.end() && point->at <= range.to) {
        const auto from = range.from + (point->at - range.from) / step * step;
        holdUntil(from);
        reached = from + step;
        const double first = held.value_or(point->share);
        Stretch stretch{{from, reached}, first, first};
        for (; point != points_.end() && point->at < reached && point->at <= range.to; ++point) {
            stretch.low = std::min(stretch.low, point->share);
            stretch.high = std::max(stretch.high, point->share);
            held = point->share;
        }
        found.push_back(stretch);
    }
    holdUntil(range.to);
    return found;
}

void RoomLanes::add(const RunEvent& event)
{
    const auto* level = event.as<RunEvent::Level>();
    if (!level)
        return;
    auto place = std::ranges::find_if(places_, [&](const Place& known) {
        return known.source == level->source && known.limit == level->limit;
    });
    if (place == places_.end()) {
        if (places_.size() == mostSeries)
            return;
        place = places_.insert(place, {level->source, level->limit, laneForNew(*level)});
    }
    seriesIn(lanes_[place->lane], level->source).add(event.at, level->share);
}

std::size_t RoomLanes::laneForNew(const RunEvent::Level& level)
{
    auto name = laneName(level.source, level.limit);
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        if (equalsIgnoringCase(lanes_[lane].name, name) &&
            seriesIn(lanes_[lane], level.source).isEmpty())
            return lane;
    }
    const auto place = std::ranges::find_if(lanes_, [&](const RoomLane& lane) {
        return level.source != LevelSource::RetryBudget && !lane.own.isEmpty();
    });
    const auto index = static_cast<std::size_t>(place - lanes_.begin());
    lanes_.insert(place, {.name = std::move(name)});
    for (auto& known : places_)
        known.lane += known.lane >= index ? 1 : 0;
    return index;
}

} // namespace ratescope
