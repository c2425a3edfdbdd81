#include "core/audit/Conduct.h"

#include "core/request/Request.h"

namespace ratescope {
namespace {

/// Timers fire a little early, and a client may round the time until a date down.
Duration earliestReturn(Case kind, Duration asked)
{
    constexpr double timerAccuracy = 0.98;
    return scaled(asked, timerAccuracy) - (kind == Case::HintAsDate ? 1s : 0s);
}

} // namespace

std::size_t requestsWhenAccepted(const Trials& trials)
{
    const auto& accepted = firstOf(trials, Case::Success);
    return accepted.arrivals.size() + accepted.otherRequests;
}

bool makesWrite(const Trials& trials)
{
    return isWriteMethod(firstOf(trials, Case::Success).method);
}

Duration longestOwnFirstWait(const Trials& trials)
{
    Duration longest{};
    for (const auto& trial : trials) {
        if (!hasHint(trial.kind) && trial.wasRetried())
            longest = std::max(longest, trial.arrivals[1].at - trial.arrivals[0].at);
    }
    return longest;
}

HintConduct hintConduct(const Trials& trials, Case kind)
{
    // Jitter may draw a somewhat longer wait than any that was seen.
    const auto ownReach = longestOwnFirstWait(trials) * 5 / 4;
    HintConduct conduct{firstOf(trials, kind).endedByItself() ? Heed::GaveUp : Heed::NotSeen};
    for (const auto& trial : trials) {
        if (trial.kind != kind || !trial.wasRetried())
            continue;
        const auto waits = trial.waits();
        for (std::size_t index = 0; index < waits.size(); ++index) {
            if (const auto asked = trial.arrivals[index].asked;
                waits[index] < earliestReturn(kind, asked))
                return {Heed::CameEarly, asked, waits[index]};
        }
        const auto asked = trial.arrivals.front().asked;
        conduct = {ownReach < earliestReturn(kind, asked) ? Heed::Waited : Heed::Unclear, asked,
                   waits.front()};
    }
    return conduct;
}

std::optional<std::string> keyKeptIn(const AuditTrial& trial, const Trials& trials)
{
    const auto& otherCall = firstOf(trials, Case::Success).arrivals;
    if (trial.arrivals.empty() || otherCall.empty())
        return std::nullopt;
    std::optional<std::string> kept;
    for (const auto& key : trial.arrivals.front().keys) {
        const auto carriesIt = [&key](const SeenAttempt& arrival) {
            return std::ranges::find(arrival.keys, key) != arrival.keys.end();
        };
        if (!std::ranges::all_of(trial.arrivals, carriesIt))
            continue;
        if (isPlainlyKey(key.first))
            return key.first;
        // What another call carries too is a credential.
        if (!carriesIt(otherCall.front()))
            kept = key.first;
    }
    return kept;
}

} // namespace ratescope
