#pragma once

#include "core/pacing/SendBucket.h"
#include "core/pacing/Series.h"

namespace ratescope {

/// The rate AWS's adaptive mode allows `since` a refusal that came at the rate `peak`: 70% of it
/// at first, then along a cubic that levels off at `peak` before it climbs on.
double adaptiveRate(double peak, Duration since);

/// The client-side limiter of the AWS SDKs' adaptive mode. It acts from the first refusal on.
class AdaptivePacer final : public Gate {
public:
    explicit AdaptivePacer(GateLog& log) : pace_(paceSeries(log)) {}

    Instant opensAt() const override { return active_ ? bucket_.opensAt() : Instant{}; }

    void handleEdit(Instant now, const Policy& policy) override;
    void handleRemoval(Instant now) override { pace_.end(now); }
    void handleSend(Instant now, const Send& send) override;
    void handleReply(const Send& send, const Reply& reply, Decision& decision) override;

private:
    void measure(Instant now);

    SendBucket bucket_{0};
    Series pace_;
    bool active_ = false;
    double peak_ = 0;
    Instant lastRefusal_;

    double measuredRate_ = 0;
    std::uint64_t replies_ = 0;
    Instant countingSince_ = never;
};

} // namespace ratescope
