#pragma once

#include "core/base/Time.h"

namespace ratescope {

/// A client's own token bucket, whose rate and size can change as it runs.
class SendBucket {
public:
    /// `tokens` is cut down to the size by the first configure().
    explicit SendBucket(double tokens, Instant now = {}) : tokens_(tokens), updated_(now) {}

    double rate() const { return rate_; }
    Instant opensAt() const { return updated_ + fromSeconds(std::max(1 - tokens_, 0.0) / rate_); }

    void configure(Instant now, double rate, double size)
    {
        size_ = size;
        refill(now);
        rate_ = rate;
    }

    void take(Instant now)
    {
        // A timer that fires a little late must not lower the rate.
        refill(now - opensAt() <= timerLateness ? opensAt() : now);
        --tokens_;
    }

private:
    static constexpr Duration timerLateness = 2ms;

    void refill(Instant now)
    {
        now = std::max(now, updated_);
        tokens_ = std::min(size_, tokens_ + rate_ * toSeconds(now - updated_));
        updated_ = now;
    }

    double tokens_;
    double rate_ = 1;
    double size_ = 1;
    Instant updated_;
};

} // namespace ratescope
