#pragma once

#include "core/limits/LimitText.h"
#include "core/probe/Answer.h"
#include "core/probe/Prober.h"
#include "core/probe/Report.h"
#include "core/probe/stages/ProbeStages.h"
#include "core/sim/VirtualDriver.h"
#include "tests/support/Test.h"

namespace ratescope::test {

/// An API with these limits, a little latency, and no faults.
inline ModelledApi apiWith(std::string_view limits, std::uint64_t seed = 1, Duration latency = 4ms)
{
    ApiSettings settings{
        .limited = !limits.empty(), .latency = latency, .latencyJitter = latency / 4};
    if (!limits.empty())
        settings.setLimits(parseLimits(limits));
    return {settings, seed};
}

inline ProbeResult resultOfStages(VirtualApi& api, Stages stages,
                                  const ProbeSettings& settings = {})
{
    Prober prober(ProbeBudget(settings), 30s, std::move(stages));
    VirtualDriver({&prober}, api, [](std::size_t, const Attempt&) {}).run();
    return prober.result();
}

/// The limits as SPECs, without what they say of headers.
inline QString specsOf(const std::vector<ProbedLimit>& found)
{
    Limits limits;
    for (const auto& each : found)
        limits.push_back({.rule = each.limit.rule,
                          .unit = each.limit.unit,
                          .on = each.limit.on,
                          .statesAlgorithm = each.limit.statesAlgorithm});
    return asQString(formatLimits(limits));
}

} // namespace ratescope::test
