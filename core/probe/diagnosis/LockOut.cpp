#include "core/probe/diagnosis/LockOut.h"

#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// A shorter one is the time that a refusal takes to come back.
constexpr Duration shortestLockOut = 50ms;
/// Nobody sets one of under a second, and it would excuse the refusals of a second limit.
constexpr Duration shortestSetting = 950ms;

LockOut lockOutIn(Trace trace, bool restarts)
{
    LockOut lockOut{restarts, quickestRecovery(trace, restarts ? &Streak::last : &Streak::first)};
    const Observation* trigger = nullptr;
    for (const auto& seen : trace) {
        const bool locked =
            seen.refused() && trigger && seen.sent < trigger->sent + lockOut.longest;
        if (locked)
            lockOut.caused.emplace_back(seen.sent, seen.sent - trigger->ended);
        else
            lockOut.unlocked.push_back(seen);
        if (seen.refused() && (restarts || !locked))
            trigger = &seen;
        else if (seen.accepted() && trigger && seen.sent >= trigger->ended)
            trigger = nullptr;
    }
    return lockOut;
}

} // namespace

std::vector<LockOut> lockOutsIn(Trace trace)
{
    std::vector<LockOut> ways{lockOutIn(trace, false), lockOutIn(trace, true)};
    if (ways[1].caused.size() > ways[0].caused.size())
        std::swap(ways[0], ways[1]);
    std::erase_if(ways, [](const LockOut& way) {
        return way.longest == forever || way.longest < shortestSetting ||
               std::ranges::none_of(way.caused, [](const auto& refusal) {
                   return refusal.second >= shortestLockOut;
               });
    });
    return ways;
}

Range lengthOf(const LockOut& lockOut, std::span<const Candidate> candidates)
{
    const Trace unlocked = lockOut.unlocked;
    Duration shortest{};
    for (const auto& [sent, lasted] : lockOut.caused) {
        const Trace before{unlocked.begin(),
                           std::ranges::upper_bound(unlocked, sent, {}, &Observation::sent)};
        const auto hadRoom = [&, at = sent](const Candidate& candidate) {
            return candidate.best.after(before)->remaining(at) >= 1;
        };
        if (lasted > shortest && std::ranges::all_of(candidates, hadRoom))
            shortest = lasted;
    }
    return {toSeconds(shortest), toSeconds(lockOut.longest)};
}

} // namespace ratescope
