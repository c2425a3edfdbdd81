#include "core/provenance/KnownLimits.h"

#include "core/profile/Requests.h"
#include "core/provenance/Provenance.h"

namespace ratescope {

Limits knownLimits(const Profile& profile)
{
    if (const auto found = ownFoundLimit(profile); found.limit)
        return found.tightest.value_or(*found.limit);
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

} // namespace ratescope
