#include "core/provenance/KnownLimits.h"

#include "core/profile/Job.h"
#include "core/profile/Requests.h"
#include "core/provenance/Provenance.h"

namespace ratescope {

Limits knownLimits(const Profile& profile)
{
    if (const auto found = ownFoundLimit(profile); found.limit)
        return tightestLimitsIn(found);
    if (profile.policy.pacing != Pacing::Known)
        return {};
    return isDemoJob(profile.requests) ? profile.demo.limits()
                                       : profile.simulation.limit.value_or(Limits());
}

void checkKnownLimits(const Profile& profile)
{
    if (profile.policy.pacing == Pacing::Known && knownLimits(profile).empty() &&
        !isDemoJob(profile.requests))
        throw InputError("policy.pacing",
                         "no limit is known for this request. Give one, as in --limit 100/min, "
                         "find it with a probe, or choose learned pacing");
}

void checkLimitsToPaceBy(Limits limits, const Profile& profile)
{
    for (auto& limit : limits) {
        const auto hasCost = [&](const Request& request) {
            return request.costs.contains(limit.unit);
        };
        if (!std::ranges::all_of(profile.requests, hasCost))
            limit.unit.clear();
    }
    checkLimitsFitJob(limits, profile);
}

} // namespace ratescope
