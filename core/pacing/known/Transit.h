#pragma once

#include "core/base/Time.h"

#include <cstdint>

namespace ratescope {

/// When a server counts a request: some time between its sending and its reply. The part of the
/// latency that every request has makes no difference to a limit, so times are given as those of
/// the reply, and only the rest of the latency is in doubt.
class Transit {
public:
    /// How long after its sending a request counts at the earliest.
    Duration soonest() const;
    /// And at the latest, as far as can be told while it is in flight.
    Duration usualLatest() const;

    /// Returns whether the request finds a connection open.
    bool handleSend();
    /// Returns how long after its sending the request counted at the latest.
    Duration handleReply(Duration latency, bool foundConnection, bool accepted);

    std::uint32_t inFlight() const { return inFlight_; }

private:
    Duration longestWayIn() const;

    Duration fastest_ = forever;
    /// By how much recent replies were slower than that.
    Duration lateness_{};
    /// Of the replies that did not have to wait for a connection.
    std::int64_t samples_ = 0;
    std::uint32_t inFlight_ = 0;
    std::uint32_t connections_ = 0;
};

} // namespace ratescope
