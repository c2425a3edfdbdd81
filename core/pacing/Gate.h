#pragma once

#include "core/limits/Limit.h"
#include "core/retry/Decision.h"

namespace ratescope {

/// What a gate shows on the charts. Times are the driver's.
using GateLog = std::vector<RunEvent>;

/// A rule that all of one client's calls share: a budget, a breaker, a pause or a pacer.
///
/// Gates keep the driver's time and not the engine's, since a server's clock does not stop when
/// the user pauses.
class Gate {
public:
    virtual ~Gate() = default;

    /// When the next attempt may leave; `never` while only a reply or a thought can open the gate.
    virtual Instant opensAt() const { return {}; }
    /// The same for one call, which may have to wait longer. Others may pass it meanwhile, and
    /// the engine sees to it that none starves.
    virtual Instant opensFor(const Demand& /*demand*/) const { return {}; }
    virtual Thought pollThought() { return {}; }

    /// The limits that are known beforehand. Called first of all, and again when they change.
    virtual void handleLimits(Instant /*now*/, const Limits& /*known*/) {}
    /// Also called once before the first send.
    virtual void handleEdit(Instant now, const Policy& policy) = 0;
    /// An edit has switched the gate off.
    virtual void handleRemoval(Instant /*now*/) {}
    virtual void handleSend(Instant /*now*/, const Send& /*send*/) {}
    /// May turn a retry into the end of its call. A gate added mid-run also gets the replies to
    /// sends it never saw.
    virtual void handleReply(const Send& /*send*/, const Reply& /*reply*/, Decision& /*decision*/)
    {
    }
};

} // namespace ratescope
