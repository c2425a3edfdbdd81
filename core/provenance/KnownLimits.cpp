#include "core/provenance/KnownLimits.h"

#include "core/pacing/known/KeptLimit.h"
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

Limits withOtherKnownLimits(const Limits& given, const Profile& profile)
{
    auto all = given;
    for (auto own : tightestLimitsIn(ownFoundLimit(profile))) {
        const auto standsIn = [&](const Limit& limit) {
            return limit.unit == own.unit && isPace(limit.rule) == isPace(own.rule);
        };
        if (all.size() == maxLimits || std::ranges::any_of(given, standsIn))
            continue;
        if (std::ranges::count(given, own.name, &Limit::name) > 0)
            own.name.clear();
        all.push_back(std::move(own));
    }
    return all;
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
