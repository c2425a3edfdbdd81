#pragma once

#include "core/algorithms/LimiterSpec.h"
#include "core/evidence/Evidence.h"

namespace ratescope {

/// A kind of limiter, with everything fixed that is not a number.
struct Family {
    Algorithm algorithm = Algorithm::TokenBucket;
    /// A sliding counter aligned to the first request starts afresh after an idle window.
    Alignment alignment = Alignment::FirstRequest;
    bool countsRefusals = false;
    /// Some of the quota had been used just before the trace began.
    bool partlySpent = false;
    /// Includes buckets that fill in hardly more time than an arrival is known to, which can mimic
    /// nearly anything.
    bool quick = false;
    double leastCapacity = 1;
    double leastWindow = 0;
    /// A bucket that is refilled in steps: this many seconds apart, of at least so many tokens.
    bool stepped = false;
    Range steps{0, unbounded};
    double leastGain = 1;

    bool operator==(const Family&) const = default;
};

/// A box of one family's limiters, in seconds and requests.
struct Region {
    /// The window, a bucket's step or, without steps, its time to gain one token.
    Range period;
    /// When the first window or step ends, or when earlier use leaves a log.
    Range firstEnd;
    Range capacity;
    /// The tokens that a bucket gains in one period.
    Range gain = Range::exactly(1);
};

/// Whether room comes back at boundaries that follow each other, so that an error in the period
/// adds up.
bool hasBoundaries(const Family& family);

/// Whether the limiter begins afresh when a lock-out ends.
bool endsWithLockOut(const Family& family);

/// Whether the family's first window can end at any time, rather than one period in.
bool hasPhase(const Family& family);

/// Shrinks the region's capacity to what the evidence allows, and says whether any is left.
/// It never drops a limiter that could have produced the trace.
bool narrow(Region& region, const Family& family, const Evidence& evidence);

} // namespace ratescope
