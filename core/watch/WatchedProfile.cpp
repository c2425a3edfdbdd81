#include "core/watch/WatchedProfile.h"

#include "core/profile/Requests.h"
#include "core/provenance/KnownLimits.h"
#include "core/provenance/Provenance.h"
#include "core/retry/Presets.h"
#include "core/secrets/Selection.h"

namespace ratescope {
namespace {

Policy policyOfWatch(const Policy& chosen, bool paces)
{
    Policy policy;
    if (paces) {
        const auto& pacer = chosen.pacing == Pacing::Off ? presetNamed("learned").policy : chosen;
        policy.pacing = pacer.pacing;
        policy.hintCeiling = pacer.hintCeiling;
        policy.paceRate = chosen.paceRate;
        policy.paceBurst = chosen.paceBurst;
        policy.sharedPause = chosen.sharedPause;
        policy.breaker = chosen.breaker;
    }
    policy.attempts = 1;
    policy.idempotencyHeader = chosen.idempotencyHeader;
    policy.runTime = chosen.runTime.value_or(usualWatchTime);
    policy.runAttempts = chosen.runAttempts;
    return policy;
}

} // namespace

Profile watchedProfile(Profile profile, const Resolution& variables, const WatchChoices& choices)
{
    settleFoundLimit(profile, variables);
    auto watched = withOriginOnly(profile, variables);
    if (const auto known = knownLimits(profile); !known.empty() && !isDemoJob(watched.requests))
        watched.found.limit = known;
    if (choices.standsIn)
        watched.requests.front().url = demoTarget;
    return withEdit(std::move(watched), profile, choices);
}

Profile withEdit(Profile watched, const Profile& edited, const WatchChoices& choices)
{
    watched.policy = policyOfWatch(edited.policy, choices.paces);
    watched.signals = edited.signals;
    const bool standsIn = isDemoJob(watched.requests);
    watched.demo = standsIn || choices.addsFaults ? edited.demo : ApiSettings{.limited = false};
    if (standsIn && watched.found.limit)
        watched.demo.setLimits(*watched.found.limit);
    return watched;
}

} // namespace ratescope
