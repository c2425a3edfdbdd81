#pragma once

#include "core/pacing/SendBucket.h"
#include "core/pacing/Series.h"

#include <limits>

namespace ratescope {

/// Lets attempts leave at the rate the user chose.
class FixedPacer final : public Gate {
public:
    explicit FixedPacer(GateLog& log) : pace_(paceSeries(log)) {}

    Instant opensAt() const override { return bucket_.opensAt(); }

    void handleEdit(Instant now, const Policy& policy) override
    {
        bucket_.configure(now, policy.paceRate.perSecond, policy.paceBurst);
        pace_.show(now, bucket_.rate());
    }

    void handleRemoval(Instant now) override { pace_.end(now); }

    void handleSend(Instant now, const Send& /*send*/) override
    {
        bucket_.take(now);
        pace_.show(now, bucket_.rate());
    }

private:
    SendBucket bucket_{std::numeric_limits<double>::infinity()};
    Series pace_;
};

} // namespace ratescope
