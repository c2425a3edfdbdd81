#pragma once

#include "core/pacing/known/Tally.h"

#include <vector>

namespace ratescope {

/// A bucket has room if, counting from any booking on, no more was taken than its capacity and
/// what has been refilled since. Only whole steps count as refilled, wherever they may fall.
class BucketTally final : public Tally {
public:
    explicit BucketTally(const LimiterSpec& rule);

    Instant opensFor(double amount) const override;
    double room() const override { return room_; }

    void book(const Booking& booking) override;
    void settle(const Booking& booking) override;
    void handleOtherUse(const Booking& booking) override { book(booking); }

private:
    struct Mark {
        Booking booking;
        /// By it and by all later bookings.
        double taken;
    };

    Duration timeToRefill(double amount) const;
    double owedSince(const Mark& mark, Instant now) const;

    double capacity_;
    double perSecond_;
    /// Zero if it refills smoothly.
    Duration step_;
    double perStep_;
    /// Only the bookings that may still decide.
    std::vector<Mark> marks_;
    double room_;
};

} // namespace ratescope
