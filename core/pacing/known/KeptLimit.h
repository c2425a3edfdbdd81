#pragma once

#include "core/limits/Limit.h"
#include "core/pacing/known/Tally.h"
#include "core/signals/Signals.h"

namespace ratescope {

/// One known limit, and how the responses have corrected it.
class KeptLimit {
public:
    /// An attempt in flight.
    struct Ticket {
        Booking booking;
        /// What the tally had left with it, plus all that had been booked by then.
        double level = 0;
    };

    explicit KeptLimit(const Limit& limit) : limit_(limit), tally_(makeTally(limit.rule)) {}

    const Limit& limit() const { return limit_; }
    /// Whether the server's quota looks like this limit.
    bool matches(const Quota& quota) const;
    /// As a Tally's. A call that costs more than the limit holds waits until it is unused.
    Instant opensFor(double amount) const;
    /// What it lets through each second, if it is a pace and not a long quota.
    std::optional<double> pace() const;

    Ticket book(Instant earliest, Instant latest, double amount);
    /// `quota` is what the reply, which came `now`, says of this limit.
    void settle(Ticket ticket, Instant latest, double amount, const Quota* quota, Instant now);
    void handleSuccess();
    void handleRefusal(Instant now);

private:
    void bookOtherUse(Instant now, double amount, Instant resetAt);

    Limit limit_;
    std::unique_ptr<Tally> tally_;
    /// How much of the limit is used. Refusals lower it.
    double share_ = 1;
    /// Set once a limit that states no algorithm has refused: it may allow no bursts, so attempts
    /// are spaced evenly from then on.
    std::optional<Instant> nextTurn_;
    std::uint64_t bookings_ = 0;
    double booked_ = 0;
};

/// Whether a refusal lowers the share of it that is used. Less of a long quota would only stop the
/// job for hours.
bool isPace(const LimiterSpec& rule);
/// Whether responses are known to say what is left of it.
bool isAdvertised(const Limit& limit);
/// How long a refusal shuts the client out.
Duration penaltyOf(const Limit& limit);

} // namespace ratescope
