#pragma once

#include "core/attempts/RunEvent.h"
#include "core/results/Looks.h"
#include "core/results/Viewport.h"

#include <optional>
#include <vector>

namespace ratescope {

/// The room left under one limit over time, from 0, spent, to 1. It steps from point to point.
class RoomSeries {
public:
    /// A time in which the room stayed between two shares.
    struct Stretch {
        TimeRange time;
        double low = 0;
        double high = 0;
    };

    void add(Instant at, double share);
    /// Nothing is known after `end`. Otherwise the last point holds for good.
    void endAt(Instant end) { end_ = end; }
    bool isEmpty() const { return points_.empty(); }
    /// Nothing before the first point, or after the end.
    std::optional<double> at(Instant time) const;
    /// At most two for each `step` of the range. However brief a dip, one of them reaches it.
    std::vector<Stretch> stretches(TimeRange range, Duration step) const;

private:
    struct Point {
        Instant at;
        double share = 0;
    };

    std::vector<Point> points_;
    Instant end_ = never;
};

/// All that is known of the room under one limit.
struct RoomLane {
    /// For people.
    std::string name;
    RoomSeries trueLevel;
    RoomSeries advertised;
    /// What the client itself keeps or works out, such as its retry budget.
    RoomSeries own;

    /// In the order they are drawn.
    std::array<std::pair<RoomSource, const RoomSeries*>, 3> series() const
    {
        return {{{RoomSource::TrueLevel, &trueLevel},
                 {RoomSource::Advertised, &advertised},
                 {RoomSource::Own, &own}}};
    }
};

/// Alone in a thin lane, a line would not say which side of it is the room. Where there is no true
/// level, that side is tinted this much.
inline constexpr float roomTint = 0.2F;

/// Sorts a run's levels into a lane for each limit, in the order they first showed. The client's
/// own come last, so that the API's stand alike in runs that are compared.
class RoomLanes {
public:
    /// Takes any event, and keeps the levels.
    void add(const RunEvent& event);
    const std::vector<RoomLane>& lanes() const { return lanes_; }

private:
    struct Place {
        RunEvent::Level::Source source{};
        std::string limit;
        std::size_t lane = 0;
    };

    std::size_t laneForNew(const RunEvent::Level& level);

    std::vector<Place> places_;
    std::vector<RoomLane> lanes_;
};

} // namespace ratescope
