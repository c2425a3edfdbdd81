#pragma once

#include "core/attempts/Client.h"

#include <deque>

namespace ratescope {

/// How much more one quota's headers vouch for, whatever order the server took the requests in.
class QuotaLedger {
public:
    /// What one reply said remained.
    struct Count {
        Instant sent;
        Instant ended;
        double remaining;
    };

    void handleSend(double amount = 1);
    /// `amount` is the one it was sent with. `quota` is what the reply says, if anything.
    void handleReply(const Reply& reply, const Quota* quota, double amount = 1);

    std::uint32_t inFlight() const { return inFlight_; }
    /// The lowest of those that the server may have written last.
    std::optional<Count> count() const;
    /// What remains once those in flight have taken theirs. Nothing until a header has said.
    std::optional<double> allowance() const;
    /// When the server said that there would be room again, if it did.
    std::optional<Instant> resetAt() const;
    /// When a quota that refills evenly will have `amount` beside what is in flight. Nothing for
    /// any other quota.
    std::optional<Instant> refilledFor(double amount) const;

private:
    struct Report : Count {
        std::optional<Instant> reset;
        /// Only if it refills evenly.
        std::optional<Quota> bucket;
    };

    /// An earlier reply's reset. It holds until more has been sent than that reply said remained,
    /// and may have been rounded up less than later ones.
    struct Promise {
        Instant reset;
        double left;
    };

    /// The replies that the server may have written last, the lowest `remaining` first.
    std::deque<Report> reports_;
    std::optional<Promise> promise_;
    Instant latestSent_;
    std::uint32_t inFlight_ = 0;
    double amountInFlight_ = 0;
};

} // namespace ratescope
