#pragma once

#include "core/pacing/known/Tally.h"

#include <deque>

namespace ratescope {

/// Holds each booking against the limit for a whole window, which is safe wherever the server's
/// windows begin. It frees one sooner only where the end of its window is sure.
class WindowTally final : public Tally {
public:
    explicit WindowTally(const LimiterSpec& rule);

    Instant opensFor(double amount) const override;
    double room() const override { return capacity_ - held_; }

    void book(const Booking& booking) override;
    void settle(const Booking& booking) override;
    void handleOtherUse(const Booking& booking) override;

private:
    struct Entry {
        std::uint64_t id;
        double amount;
        /// When its window has ended at the latest.
        Instant ends;
        bool settled;
    };

    /// The current one, of fixed windows that each begin with a request.
    struct OwnWindow {
        Instant opened = longAgo;
        Instant earliestEnd = longAgo;
        Instant latestEnd = longAgo;
    };

    Instant endOfWindowOf(const Booking& booking);
    void mergeWithPrevious(const std::deque<Entry>::iterator& entry);

    double capacity_;
    Duration window_;
    TallyKind kind_;
    bool beginsWithRequest_;
    std::deque<Entry> entries_;
    /// By all of those.
    double held_ = 0;
    OwnWindow own_;
};

} // namespace ratescope
