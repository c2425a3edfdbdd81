#include "core/provenance/Keeping.h"

#include "core/base/Units.h"
#include "core/probe/Answer.h"
#include "core/profile/Job.h"
#include "core/profile/Requests.h"
#include "core/provenance/Provenance.h"

namespace ratescope {
namespace {

void keepCosts(Profile& profile, const ProbeResult& result, const std::string& name)
{
    auto job = requestsInJob(profile.requests);
    std::erase_if(job, [&](std::size_t index) {
        return !name.empty() && profile.requests[index].name != name;
    });
    // Of several requests, only their mean cost is known.
    if (job.size() != 1)
        return;
    auto& request = profile.requests[job.front()];
    for (const auto& found : limitsIn(result)) {
        const auto& unit = found.limit.unit;
        if (!unit.empty() && !request.costs.contains(unit) &&
            costUnitsOf(profile.requests).size() < maxCostUnits)
            setCost(request, unit, formatNumber(std::round(found.costPerCall)));
    }
}

} // namespace

bool keepFindings(Profile& profile, const ProbeResult& result, const Provenance& probed,
                  const std::string& request)
{
    auto found = foundLimitOf(result);
    if (!found)
        return false;
    found->measuredOn = probed;
    const bool isSameOrigin = isSameTarget({profile.found.measuredOn.origin}, {probed.origin});
    profile.found = withTypedLimits(request.empty() ? *found : scopedTo(*found, request),
                                    isSameOrigin ? profile.found : FoundLimit());
    keepCosts(profile, result, request);

    // A plan for short windows depends on how much the latency varies. Most replies lie within
    // this.
    const auto spread = latencyQuantile(result.trace, Admission::Accepted, 0.9) -
                        latencyQuantile(result.trace, Admission::Accepted, 0.1);
    if (profile.simulation.jitter == SimulationSettings().jitter && !result.diagnosis.queueing)
        profile.simulation.jitter = std::max<Duration>(
            profile.simulation.jitter, std::chrono::floor<std::chrono::milliseconds>(spread / 2));

    auto& rules = profile.signals.rules;
    const auto rule = parseRules("status 503 -> throttled").front();
    if (result.refusalStatus == 503 && std::ranges::find(rules, rule) == rules.end())
        rules.push_back(rule);
    return true;
}

} // namespace ratescope
