#pragma once

#include "core/pacing/Gate.h"

namespace ratescope {

/// A line on the charts that gets a point only when it has visibly moved.
class Series {
public:
    Series(GateLog& log, RunEvent::Kind kind, const char* label)
        : log_(log), label_(label), kind_(kind)
    {
    }

    void show(Instant now, double value)
    {
        const double visible = 0.02 * (kind_ == RunEvent::Kind::Level ? 1 : shown_);
        if (shown_ < 0 || (std::abs(value - shown_) > visible && now >= shownAt_ + closestPoints))
            add(now, value);
    }

    /// Takes the line down to zero.
    void end(Instant now)
    {
        if (shown_ > 0)
            add(now, 0);
    }

private:
    static constexpr Duration closestPoints = 20ms;

    void add(Instant now, double value)
    {
        log_.push_back({.kind = kind_, .at = now, .label = label_, .value = value});
        shown_ = value;
        shownAt_ = now;
    }

    GateLog& log_;
    const char* label_;
    RunEvent::Kind kind_;
    double shown_ = -1;
    Instant shownAt_;
};

inline Series paceSeries(GateLog& log)
{
    return {log, RunEvent::Kind::Rate, "pace"};
}

inline void logHold(GateLog& log, const char* label, Instant from, Instant until)
{
    log.push_back(
        {.kind = RunEvent::Kind::Hold, .at = from, .label = label, .length = until - from});
}

} // namespace ratescope
