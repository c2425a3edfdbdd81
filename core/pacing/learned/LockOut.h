#pragma once

#include "core/pacing/learned/Mark.h"

namespace ratescope::learned {

/// What a limiter does to a client that it has refused.
enum class Penalty : std::uint8_t { None, LocksOut, LocksOutAnew };

/// A guess that every refusal shuts the client out, and the range of how long that lasts.
class LockOut {
public:
    /// A shorter one passes for part of the limit's window.
    static constexpr Duration shortestConsidered = 2500ms;

    explicit LockOut(Penalty penalty) : restarts_(penalty == Penalty::LocksOutAnew) {}

    /// Whether one has begun, and no request has got through since.
    bool isUnderWay() const { return since_ != never; }
    bool mayHoldAt(Instant at) const { return isUnderWay() && at - since_ < longest_; }
    /// The time by which the one under way is over with this chance.
    Instant endsBy(double chance) const;
    /// What another one would cost at least, and how many there have been.
    Duration shortest() const { return shortest_; }
    int count() const { return count_; }

    // These return the likelihood of what was seen.
    double begin(const Mark& refusal);
    double sawShut(const Mark& refusal);
    double sawOpen(const Mark& success);

private:
    double heedHint(const Mark& refusal);
    double narrow(Duration shortest, Duration longest);

    Instant since_ = never;
    Duration shortest_ = shortestConsidered;
    Duration longest_ = forever;
    int count_ = 0;
    bool restarts_;
};

} // namespace ratescope::learned
