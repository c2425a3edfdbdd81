#pragma once

#include "core/evidence/Observation.h"
#include "core/evidence/Range.h"

namespace ratescope {

/// How literally a trace is read.
struct Reading {
    /// Takes the advertised remaining quota as true.
    bool trustsRemaining = false;
    /// And the advertised reset times too.
    bool trustsResets = false;
    /// Allowed on either side of each arrival, as most servers keep time in milliseconds.
    Duration clockSlack = 1ms;
    /// Latency beyond this was spent after the limiter: in its queue, or on the work itself.
    Duration longestTravel = forever;
    /// By how many requests a server's rounding may refuse early.
    int roundingSlack = 0;
    /// Each refusal began a lock-out, and the trace leaves out what was refused during it.
    bool locksOut = false;
    /// Checks more of the requests within bursts, where no further test will expose a chance fit.
    bool checksEach = false;
};

/// Counts requests by arrival, when each arrival is known only as a range.
struct ArrivalTally {
    /// Each sorted by itself.
    std::vector<double> earliest;
    std::vector<double> latest;

    int maybeBefore(double time) const { return countBelow(earliest, time); }
    int surelyBefore(double time) const { return countBelow(latest, time); }

private:
    static int countBelow(const std::vector<double>& times, double time)
    {
        return static_cast<int>(std::lower_bound(times.begin(), times.end(), time) - times.begin());
    }
};

/// A moment at which the limiter showed how much room it had.
struct RoomCheck {
    Range arrival;
    /// Requests charged since the trace began: at least so many for a floor, at most for a ceiling.
    int charged = 0;
    /// Whole requests there was still room for.
    int spare = 0;
};

/// The requests that use up quota, and what they prove. With `load` the part of those charged
/// that a limiter still remembers, a floor says capacity ≥ load + spare, and a ceiling says
/// capacity < load + spare + 1.
struct Ledger {
    ArrivalTally sure;
    ArrivalTally possible;
    std::vector<RoomCheck> floors;
    std::vector<RoomCheck> ceilings;
};

/// A trace prepared for testing many limiters against it. Times are seconds from its start, less
/// the least time a request takes to arrive, which no limiter's rule depends on.
struct Evidence {
    Evidence(Trace trace, const Reading& reading);

    const Ledger& ledger(bool countsRefusals) const
    {
        return countsRefusals ? withRefusals : withoutRefusals;
    }
    Instant instantOf(double time) const { return start + fromSeconds(time); }

    Trace trace;
    Reading reading;
    Instant start;
    double span = 0;
    /// One for each observation.
    std::vector<Range> arrivals;
    /// The typical width of an arrival.
    double blur = 0;
    /// The time between requests when the first was refused. No bucket refills much faster.
    double firstShortage = 0;
    /// Stretches in which the limiter gained room: from a refusal to an acceptance, say.
    std::vector<Range> renewals;
    Ledger withoutRefusals;
    Ledger withRefusals;
    /// Where refusals lock the client out: the parts of the trace between the lock-outs.
    std::vector<Evidence> episodes;
};

} // namespace ratescope
