#pragma once

#include "core/pacing/QuotaLedger.h"

namespace ratescope {

/// When a quota will have room for a call. The reset of a quota of costs does not say: that is when
/// all of it is back, or enough for another call than this one. So this watches how its count comes
/// back, which also shows up a window that has the headers of a bucket.
class QuotaForecast {
public:
    /// After the ledger has had the reply. `taken` is what the call took, if it was accepted.
    void handleReply(const Reply& reply, const Quota* quota, std::optional<double> taken,
                     const QuotaLedger& ledger);

    /// Nothing if it cannot tell, or has too often been wrong.
    std::optional<Instant> whenHolds(double amount, const QuotaLedger& ledger) const;

private:
    enum class Recovery : std::uint8_t { Unknown, Even, ByWindow };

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

    bool countsCosts_ = false;
    double limit_ = 0;
    /// What it would regain each second if it were a bucket.
    double supposedRate_ = 0;
    std::optional<Duration> window_;
    /// Within the last window.
    std::deque<Spending> spendings_;
    std::optional<Rest> rest_;
    /// The least that it has been seen to regain each second.
    double refillRate_ = 0;
    Recovery recovery_ = Recovery::Unknown;
    double replies_ = 0;
    double refusals_ = 0;
};

} // namespace ratescope
