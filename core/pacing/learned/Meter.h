#pragma once

#include "core/pacing/learned/Shape.h"

namespace ratescope::learned {

/// One of core's limiters made too large to refuse, so that it only measures how much of a limit
/// of its shape is in use. One meter thereby serves every capacity. It cannot look back beyond its
/// last charge.
class Meter {
public:
    explicit Meter(const Shape& shape) : limiter_(make(shape)) {}

    double usage(Instant at) const
    {
        return maxCapacity - limiter_->remaining(std::max(at, clock_));
    }

    /// The first time from `from` on at which no more than `usage` is in use.
    Instant fallsTo(double usage, Instant from) const
    {
        from = std::max(from, clock_);
        return from + limiter_->timeToHold(from, maxCapacity - usage);
    }

    void charge(Instant at, double amount)
    {
        clock_ = std::max(at, clock_);
        limiter_->charge(clock_, amount);
    }

private:
    static std::unique_ptr<Limiter> make(const Shape& shape)
    {
        auto spec = shape.spec;
        spec.capacity = maxCapacity;
        const auto period = shape.period();
        return makeLimiter(spec, period - shape.boundary.time_since_epoch() % period);
    }

    std::unique_ptr<Limiter> limiter_;
    Instant clock_;
};

} // namespace ratescope::learned
