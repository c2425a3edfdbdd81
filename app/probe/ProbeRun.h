#pragma once

#include "app/run/RunPlan.h"
#include "core/probe/Prober.h"
#include "core/probe/SearchStage.h"

namespace ratescope {

/// The client to run a probe's plan with.
inline std::unique_ptr<Prober> makeProber(const RunPlan& plan, Prober::Listener listener)
{
    const auto& profile = plan.info.profile;
    return std::make_unique<Prober>(ProbeBudget(profile.probe), profile.policy.timeout,
                                    Stages{std::make_shared<SearchStage>(Random(plan.info.seed))},
                                    std::move(listener));
}

} // namespace ratescope
