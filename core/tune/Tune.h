#pragma once

#include "core/sim/Comparison.h"
#include "core/tune/Outlook.h"
#include "core/tune/Ranking.h"

namespace ratescope {

enum class Prospect : std::uint8_t {
    Met,
    /// The deadline is met on average, but not in every run.
    AtRisk,
    Missed,
    /// No client at all could meet the deadline.
    Impossible,
    LosesCalls
};
constexpr auto namesOf(Prospect)
{
    return names("met", "at-risk", "missed", "impossible", "loses-calls");
}

struct Tuning {
    Goal goal;
    Outlook outlook;
    /// Run on the whole job with the outlook's calls at once, the best for the goal first. The
    /// profile's own policy is among them.
    std::vector<Trial> trials;
    /// Policies tried, those dropped after a shortened job included.
    std::size_t tried = 0;
    Duration bestPossible{};
    Prospect prospect = Prospect::Met;
};

/// The limiters that tuning allows for: the simulated one, then the tightest and the loosest
/// that the probe's intervals or the profile's doubt leave open.
std::vector<ApiSettings> plausibleApis(const Profile& profile);

/// Scores the job's own policy on the very runs that tune() would give it, so that a figure beside
/// a plan agrees with the plan's.
Score scoreAsPlanned(const Profile& job, std::uint64_t seed, const WorkWatcher& watcher,
                     TaskRunner runTasks = runInTurn);

/// Searches within a fixed amount of work. Nothing if the watcher stopped it. Throws InputError.
std::optional<Tuning> tune(const Profile& profile, const Outlook& outlook, Goal goal,
                           std::uint64_t seed, const WorkWatcher& watcher,
                           TaskRunner runTasks = runInTurn);

/// The profile with that policy, and with the outlook's calls at once.
Profile plannedProfile(Profile profile, const Outlook& outlook, const Policy& policy);
/// The KEY=VALUE assignments that give one profile the policy, traffic and known limits of another.
std::vector<std::string> assignmentsBetween(const Profile& from, const Profile& to);

} // namespace ratescope
