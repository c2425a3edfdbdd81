#pragma once

#include "core/pacing/QuotaLedger.h"

namespace ratescope {

/// When a quota of costs will have room for a call. Its reset does not say: that is when all of it
/// is back, or enough for another call than this one. So this watches how its count comes back.
class QuotaForecast {
public:
    /// After the ledger has had the reply. `taken` is what the call took, if it was accepted.
    void handleReply(const Reply& reply, const Quota* quota, std::optional<double> taken,
                     const QuotaLedger& ledger);

    /// Nothing if it cannot tell, or has too often been wrong.
    std::optional<Instant> whenHolds(double amount, const QuotaLedger& ledger) const;

private:
    struct Spending {
        Instant sent;
        Instant ended;
        double amount;
    };

    /// A moment with nothing in flight, when the count is exact.
    struct Rest {
        QuotaLedger::Count count;
        double takenSince = 0;
    };

    void compareWithLastRest(const QuotaLedger::Count& count);

    double limit_ = 0;
    std::optional<Duration> window_;
    /// Within the last window.
    std::deque<Spending> spendings_;
    std::optional<Rest> rest_;
    /// The least that it has been seen to regain each second.
    double refillRate_ = 0;
    /// It has been seen to regain nothing for a while, so it is no bucket.
    bool standsStill_ = false;
    double replies_ = 0;
    double refusals_ = 0;
};

} // namespace ratescope
