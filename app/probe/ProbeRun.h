#pragma once

#include "app/run/RunPlan.h"
#include "core/probe/Prober.h"

namespace ratescope {

/// The client to run a probe's plan with. Given limits to expect, it checks those in place of a
/// search, and gives the plan the budgets for that. Throws InputError.
std::unique_ptr<Prober> makeProber(RunPlan& plan, const Limits& expected,
                                   Prober::Listener listener);

} // namespace ratescope
