#pragma once

#include "core/base/Time.h"

namespace ratescope {

inline WallTime wallNow()
{
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

/// Turns the machine's monotonic clock into a run's time.
class Stopwatch {
public:
    using Machine = std::chrono::steady_clock;

    Instant now() const { return toRunTime(Machine::now()); }
    Instant toRunTime(Machine::time_point time) const
    {
        return Instant{std::chrono::floor<Duration>(time - start_)};
    }
    Machine::time_point toMachineTime(Instant instant) const
    {
        return start_ + instant.time_since_epoch();
    }

private:
    Machine::time_point start_ = Machine::now();
};

} // namespace ratescope
