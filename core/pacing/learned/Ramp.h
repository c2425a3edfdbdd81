#pragma once

#include "core/pacing/learned/Timing.h"
#include "core/retry/Traffic.h"

#include <limits>

namespace ratescope::learned {

/// Few requests are in flight at first, as all of them are refused when a limit is met. Successes
/// make room for more.
class Ramp {
public:
    explicit Ramp(const Traffic& traffic) : slowest_(slowestFor(traffic)) {}

    bool allows(std::uint32_t inFlight, std::uint64_t accepted, const Timing& timing) const
    {
        const double successesForEach = std::min(
            std::max(toSeconds(growthTime) / toSeconds(timing.shortestLatency() + 1us), 1.0),
            slowest_);
        return inFlight <= static_cast<double>(accepted) / successesForEach;
    }

private:
    /// The number in flight grows e-fold in this time, or doubles with each latency if slower.
    static constexpr Duration growthTime = 250ms;
    static constexpr double mostSuccessesForEach = 16;
    static constexpr double fewestSuccessesForEach = 0.02;
    /// A job under this size loses only a moment to any ramp, so only the time decides.
    static constexpr std::uint32_t longJob = 5000;
    /// Of the time of a long job that meets no limit.
    static constexpr double shareSpentRamping = 0.065;

    static double slowestFor(const Traffic& traffic)
    {
        if (!traffic.duration && traffic.calls < longJob)
            return std::numeric_limits<double>::infinity();
        const double rounds =
            std::max(traffic.calls, 2 * longJob) / static_cast<double>(traffic.concurrency);
        const double growth = std::pow(traffic.concurrency + 1.0, 1 / (shareSpentRamping * rounds));
        return std::clamp(1 / (growth - 1), fewestSuccessesForEach, mostSuccessesForEach);
    }

    double slowest_;
};

} // namespace ratescope::learned
