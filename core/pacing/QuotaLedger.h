#pragma once

#include "core/run/Client.h"

#include <deque>

namespace ratescope {

/// How many more requests the quota headers vouch for, whatever order the server took them in.
class QuotaLedger {
public:
    void handleSend() { ++inFlight_; }
    void handleReply(const Reply& reply);

    std::uint32_t inFlight() const { return inFlight_; }
    /// What remains once those in flight have taken theirs. Nothing until a header has said.
    std::optional<double> allowance() const;
    /// When the server said that there would be room again, if it did.
    std::optional<Instant> resetAt() const;
    /// The time from the latest report to that reset.
    std::optional<Duration> resetIn() const;

private:
    struct Report {
        Instant ended;
        double remaining;
        std::optional<Duration> reset;
    };

    /// The replies that the server may have written last, the lowest `remaining` first.
    std::deque<Report> reports_;
    Instant latestSent_;
    std::uint32_t inFlight_ = 0;
};

} // namespace ratescope
