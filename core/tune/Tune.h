#pragma once

#include "core/sim/Comparison.h"

namespace ratescope {

enum class Aim : std::uint8_t { Soonest, FewestRefusals, Deadline };
constexpr auto namesOf(Aim)
{
    return names("soonest", "fewest-refusals", "deadline");
}

/// Whatever the aim, losing no call comes first.
struct Goal {
    Aim aim = Aim::Soonest;
    /// For Aim::Deadline: the fewest refusals of all policies that are sure to finish by then.
    Duration deadline{};
};

/// A policy's score over several seeds, and over the limiters that the truth may be.
struct Trial {
    Policy policy;
    Score score;
};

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
    /// Run on the whole job, the best for the goal first. The profile's own policy is among them.
    std::vector<Trial> trials;
    /// Policies tried, those dropped after a shortened job included.
    std::size_t tried = 0;
    Duration bestPossible{};
    Prospect prospect = Prospect::Met;
};

/// The limiters that tuning allows for: the simulated one, then the tightest and the loosest
/// that the probe's intervals or the profile's doubt leave open.
std::vector<ApiSettings> plausibleApis(const Profile& profile);

/// Searches within a fixed amount of work. Nothing if the watcher stopped it. Throws InputError.
std::optional<Tuning> tune(const Profile& profile, Goal goal, std::uint64_t seed,
                           const WorkWatcher& watcher, TaskRunner runTasks = runInTurn);

/// The outcome in a sentence or two.
std::string tuningVerdict(const Tuning& tuning);

/// Whether a live run bore the simulation out, in a sentence.
std::string confirmationVerdict(const Score& predicted, const Score& measured);

/// The profile cut down to one client and a job that meets the limit, yet is over in seconds.
Profile confirmingProfile(Profile profile);

} // namespace ratescope
