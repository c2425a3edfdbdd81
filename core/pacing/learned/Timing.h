#pragma once

#include "core/attempts/Client.h"

namespace ratescope::learned {

/// What the latencies so far say about when a request reaches the limiter.
class Timing {
public:
    /// Typical, and the shortest seen.
    Duration latency() const { return latency_; }
    Duration shortestLatency() const { return shortest_; }
    /// How far from its expected time a request may arrive.
    Duration slack() const { return leastSlack + std::min(jitter_, mostJitter); }
    /// The same for one whose latency is known: a slow one may have been held up on its way.
    Duration slackOf(const Reply& reply) const
    {
        return std::max(slack(), std::min(reply.ended - reply.sent - latency_, mostJitter));
    }

    void handleReply(const Reply& reply)
    {
        if (reply.delivery != Delivery::Answered)
            return;
        const auto latency = reply.ended - reply.sent;
        shortest_ = std::min(shortest_, latency);
        // The first one's includes the connection, so the second replaces it.
        const auto among = std::clamp<std::int64_t>(replies_++, 1, repliesAveraged);
        latency_ += (latency - latency_) / among;
        jitter_ += (std::chrono::abs(latency - latency_) * 2 - jitter_) / among;
    }

private:
    /// Servers count in milliseconds, and timers fire late.
    static constexpr Duration leastSlack = 2ms;
    /// Any more is the server's work, which comes after the limiter.
    static constexpr Duration mostJitter = 100ms;
    static constexpr std::int64_t repliesAveraged = 20;

    Duration latency_{};
    Duration shortest_ = forever;
    Duration jitter_{};
    std::int64_t replies_ = 0;
};

} // namespace ratescope::learned
