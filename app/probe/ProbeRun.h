#pragma once

#include "app/run/RunPlan.h"
#include "core/probe/Prober.h"

namespace ratescope {

/// Turns `plan` into that of a probe, and returns the client to run it with.
inline std::unique_ptr<Prober> makeProber(RunPlan& plan, Prober::Listener listener)
{
    plan.info.kind = RunKind::Probe;
    // A copy that Qt sent by itself could overrun a budget.
    plan.network.guardsGets = true;
    const auto& profile = plan.info.profile;
    return std::make_unique<Prober>(profile.probe, profile.policy.timeout, Random(plan.info.seed),
                                    std::move(listener));
}

} // namespace ratescope
