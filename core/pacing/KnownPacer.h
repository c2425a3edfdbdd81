#pragma once

#include "core/limits/LimitSet.h"
#include "core/pacing/Gate.h"

namespace ratescope {

/// Keeps to the limits that the profile knows.
class KnownPacer final : public Gate {
public:
    explicit KnownPacer(GateLog& /*log*/) {}

    Instant opensFor(const Demand& demand) const override
    {
        return limits_.opensAt(lastSend_, demand);
    }

    void handleLimits(Instant /*now*/, const Limits& known) override { limits_.handleEdit(known); }
    void handleEdit(Instant /*now*/, const Policy& /*policy*/) override {}
    void handleSend(Instant now, const Send& send) override
    {
        lastSend_ = now;
        limits_.release(limits_.judge(now, demandOf(send)));
    }

private:
    LimitSet limits_{{}};
    Instant lastSend_;
};

} // namespace ratescope
