#pragma once

#include "core/pacing/Gate.h"
#include "core/retry/Traffic.h"

#include <memory>
#include <utility>

namespace ratescope {

/// The gates that a policy asks for, acting as one. An attempt leaves when all are open.
class Gates {
public:
    Gates(const Traffic& traffic, const Policy& policy, Limits known);

    Instant opensAt() const { return opensAt_; }
    Instant opensFor(const Demand& demand) const;
    Thought pollThought();
    GateLog pollEvents() { return log_ ? std::exchange(*log_, {}) : GateLog(); }

    void handleLimits(Instant now, const Limits& known);
    /// A gate that stays switched on keeps what it has learned.
    void handleEdit(Instant now, const Traffic& traffic, const Policy& policy);
    void handleSend(Instant now, const Send& send);
    void handleReply(const Send& send, const Reply& reply, Decision& decision);

private:
    struct Entry {
        std::size_t kind;
        /// Shared so that a thought's result can tell whether its gate is still there.
        std::shared_ptr<Gate> gate;
    };

    void refresh(Instant now);

    std::unique_ptr<GateLog> log_;
    std::vector<Entry> entries_;
    Limits known_;
    Instant opensAt_;
};

} // namespace ratescope
