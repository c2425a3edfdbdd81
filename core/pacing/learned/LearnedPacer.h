#pragma once

#include "core/pacing/HeaderPacer.h"
#include "core/pacing/known/KnownPacer.h"
#include "core/pacing/learned/AdvertisedLimit.h"
#include "core/pacing/learned/ClosedDoor.h"
#include "core/pacing/learned/HiddenLimits.h"
#include "core/pacing/learned/Ramp.h"

namespace ratescope {

/// Keeps to the limits that are known or advertised, infers the others from the job's own
/// responses, and rides just under them all. docs/pacing.md tells how.
class LearnedPacer final : public Gate {
public:
    LearnedPacer(GateLog& log, const Traffic& traffic);

    Instant opensAt() const override;
    Instant opensFor(const Demand& demand) const override;
    Thought pollThought() override;

    void handleLimits(Instant now, const Limits& known) override;
    void handleEdit(Instant now, const Policy& policy) override;
    void handleRemoval(Instant now) override { pace_.end(now); }
    void handleSend(Instant now, const Send& send) override;
    void handleReply(const Send& send, const Reply& reply, Decision& decision) override;

private:
    learned::Load loadOf(const Demand& demand) const;
    const learned::ClosedDoor& doorOf(std::uint16_t request) const;
    learned::HiddenLimits::Plan planFor(const learned::Load& load) const;
    std::optional<learned::Vouched> vouchedFor(std::size_t quota, const Demand& demand) const;
    Instant whenAlone() const;

    learned::Said saidBy(const Reply& reply, Outcome outcome) const;
    bool tellQuotas(const Send& send, const Reply& reply, Decision& decision,
                    const learned::Said& said);
    void tellKnown(const Send& send, const Reply& reply, Decision& decision);
    void replan();

    GateLog& log_;
    Series pace_;
    Policy policy_;
    double calls_;
    learned::Timing timing_;
    learned::Ramp ramp_;
    /// By request.
    std::vector<learned::ClosedDoor> doors_;
    learned::HiddenLimits hidden_;

    /// The inner pacers' lines and holds, which are not always those of this one.
    GateLog innerLog_;
    std::optional<KnownPacer> known_;
    HeaderPacer headers_{innerLog_};
    /// One for each of its accounts. Thoughts point to them, so they must not move.
    std::deque<learned::AdvertisedLimit> advertised_;

    /// Their places in a Load.
    std::vector<std::string> units_;
    Instant lastSend_;
    /// Most calls are like the last one, so its plan is kept ready.
    learned::Load lastLoad_;
    learned::HiddenLimits::Plan nextPlan_;
};

} // namespace ratescope
