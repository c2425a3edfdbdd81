#pragma once

#include "core/pacing/CostEstimates.h"
#include "core/pacing/HeaderPacer.h"
#include "core/pacing/known/KeptLimit.h"
#include "core/pacing/known/Transit.h"

namespace ratescope {

/// Keeps to the limits that the profile knows. Headers show it what others have used of them, and
/// any further quotas; a refusal slows it down. resources/templates/limits.* do the same.
class KnownPacer final : public Gate {
public:
    explicit KnownPacer(GateLog& log) : log_(log), pace_(paceSeries(log)), otherQuotas_(log) {}

    Instant opensFor(const Demand& demand) const override;

    void handleLimits(Instant now, const Limits& known) override;
    void handleEdit(Instant now, const Policy& policy) override;
    void handleRemoval(Instant now) override { pace_.end(now); }
    void handleSend(Instant now, const Send& send) override;
    void handleReply(const Send& send, const Reply& reply, Decision& decision) override;

private:
    struct Kept : KeptLimit {
        using KeptLimit::KeptLimit;
        /// What the calls have asked of it, for the line on the charts.
        double asked = 0;
    };

    struct Flight {
        Instant sent;
        bool foundConnection = false;
        /// A limit that an edit replaces lives on until its last reply.
        boost::container::small_vector<std::pair<std::shared_ptr<Kept>, KeptLimit::Ticket>, 2>
            tickets;
    };

    struct RequestState {
        std::uint32_t inFlight = 0;
        bool hasSucceeded = false;
        Instant heldUntil;
    };

    /// Whether a reply must first tell what a call costs, or what is left.
    bool needsScout(const Demand& demand) const;
    /// Returns the reply without the quotas that are known limits.
    Reply settle(const Flight& flight, const Demand& demand, Reply reply, bool accepted);
    void handleRefusal(const Flight& flight, const Demand& demand, const Reply& reply);
    void show(Instant now, const Demand& demand);

    GateLog& log_;
    Series pace_;
    Policy policy_;
    std::vector<std::shared_ptr<Kept>> limits_;
    HeaderPacer otherQuotas_;
    CostEstimates costs_;
    Transit transit_;
    /// By slot.
    std::map<std::uint32_t, Flight> flights_;
    std::map<std::uint16_t, RequestState> requests_;
    double sends_ = 0;
    /// When a refusal last slowed it down, and whether a later attempt has succeeded.
    Instant slowedAt_ = longAgo;
    bool recovered_ = true;
    Instant shownUntil_;
};

} // namespace ratescope
