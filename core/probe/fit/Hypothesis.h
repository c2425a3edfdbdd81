#pragma once

#include "core/algorithms/Region.h"

namespace ratescope {

/// One limiter that could have produced a trace.
struct Hypothesis {
    LimiterSpec spec;
    /// As for makeLimiter().
    Duration clockOffset{};
    /// Requests it had accepted before the trace, and when.
    std::uint32_t spent = 0;
    Instant spentAt;
    /// How likely it is, relative to the other hypotheses of one fit.
    double weight = 1;
    /// As the trace was read.
    Duration longestTravel = forever;
    /// Its first window began before the trace, even if nothing is counted as spent.
    bool usedBefore = false;
    /// A refusal begins a lock-out, after which it has all its room again.
    bool resetByRefusal = false;

    /// The limiter as the trace leaves it, ready to be asked about the future. It is charged with
    /// what the server accepted, moving each request by up to its latency to make it fit.
    std::unique_ptr<Limiter> after(Trace trace) const;

    /// The room it had over the course of the trace and until `end`, in about `points` points.
    std::vector<std::pair<Instant, double>> roomDuring(Trace trace, Instant end, int points) const;
};

/// The limiter of this capacity at a witness found by searchFamily().
Hypothesis hypothesisAt(const Region& witness, double capacity, const Family& family,
                        const Evidence& evidence);

} // namespace ratescope
