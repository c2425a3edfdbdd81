#pragma once

#include "core/base/Time.h"

#include <boost/container/small_vector.hpp>

namespace ratescope::learned {

/// One opinion on when a limit has room for the next request.
struct Opening {
    Instant at;
    double weight = 0;
    /// The share of the limit that lies unused at that time. It grows to all of it by `fullAt`:
    /// evenly or, if it `jumps`, at the last moment.
    double share = 1;
    Instant fullAt;
    bool jumps = false;
    /// In seconds, what a refusal would cost beyond its usual price.
    double penalty = 0;
};

/// What waiting and being refused are worth, in seconds.
struct Terms {
    double price = 0;
    /// What earlier waits have left over.
    double credit = 0;
    /// How many times a wasted second counts, since what is not found out now is wasted again.
    double foresight = 1;
    /// Credit is for waits that recur, not for one behind a closed door.
    bool mayGamble = true;
};

struct Departure {
    Instant at;
    /// What will be left of the credit.
    double credit = 0;
    double risk = 0;
};

/// When a limit has room for the next request, by all the guesses at it.
class Outlook {
public:
    /// A risk under this is not worth a wait.
    static constexpr double harmlessRisk = 0.002;
    /// A lock-out that is less likely than this is disregarded.
    static constexpr double possibleLockOut = 0.02;

    /// The request cannot leave before `from`.
    explicit Outlook(Instant from) : from_(from) {}

    /// Their weights come to one.
    void add(Opening opening);

    double riskAt(Instant at) const;
    Instant whenRiskFallsTo(double risk) const;

    /// Weighs refusals against time. The limit that may go unused meanwhile builds up credit, which
    /// pays for an earlier try once it covers the price of a refusal times its risk. So a small
    /// waste is not repeated for ever.
    Departure departure(const Terms& terms) const;

private:
    double wasteAt(Instant at) const;
    double costAt(Instant at, double price) const;
    Instant firstOfBestTries(const Terms& terms) const;
    Instant whenLockOutIsUnlikely() const;
    Instant bestGambleBefore(Instant at, const Terms& terms) const;

    Instant from_;
    /// The earliest first.
    boost::container::small_vector<Opening, 24> openings_;
};

} // namespace ratescope::learned
