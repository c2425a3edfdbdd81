#pragma once

#include "core/pacing/Gate.h"

#include <array>

namespace ratescope {

/// A circuit breaker. While it is open, calls wait and spend no attempts.
class Breaker final : public Gate {
public:
    explicit Breaker(GateLog& log) : log_(log) {}

    Instant opensAt() const override { return trial_ ? never : restsUntil_.value_or(Instant{}); }

    void handleEdit(Instant now, const Policy& policy) override;
    void handleSend(Instant now, const Send& send) override;
    void handleReply(const Send& send, const Reply& reply, Decision& decision) override;

private:
    struct Slice {
        std::int64_t number = 0;
        std::uint64_t attempts = 0;
        std::uint64_t failures = 0;
    };

    bool tripsOn(Instant now, bool failed);
    void rest(Instant now);

    GateLog& log_;
    BreakerSettings settings_;
    /// The window, kept in tenths so that its size does not depend on the traffic.
    std::array<Slice, 10> slices_{};
    /// Set while the breaker is open.
    std::optional<Instant> restsUntil_;
    /// The slot of the trial under way.
    std::optional<std::uint32_t> trial_;
};

} // namespace ratescope
