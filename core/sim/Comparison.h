#pragma once

#include "core/results/RunStore.h"
#include "core/sim/Score.h"
#include "core/sim/Tasks.h"

namespace ratescope {

inline constexpr std::size_t mostContenders = 4;
/// A simulation that is kept for the charts is stopped here.
inline constexpr std::size_t mostAttemptsKept = 2'000'000;

/// One row of a comparison.
struct Standing {
    std::string name;
    Score score;
    bool simulated = true;
};

/// Fewer for a large job, whose runs differ less and take longer.
std::uint32_t usualSeedCount(const Profile& profile);

/// Simulates the profile with `count` seeds from `seed` on.
Score scoreOverSeeds(const Profile& profile, std::uint64_t seed, std::uint32_t count,
                     const WorkWatcher& watcher, TaskRunner runTasks = runInTurn);

/// The same with one run on each of `apis`.
Score scoreOverApis(const Profile& profile, std::span<const ApiSettings> apis, std::uint64_t seed,
                    const WorkWatcher& watcher, TaskRunner runTasks);

/// Simulates the run that `info` describes, for the charts.
std::shared_ptr<RunStore> simulateToStore(const RunInfo& info, const WorkWatcher& watcher);

/// The measures that tell these apart. Calls done is left out where all had the same to make.
std::span<const Measure> measuresFor(std::span<const Standing> standings);

/// Which loses the smallest share of its calls and, of those, is soonest, or does the most in a
/// fixed time. Nothing where they did different jobs.
std::optional<std::size_t> winnerOf(std::span<const Standing> standings);
/// The same, in a sentence.
std::string comparisonVerdict(std::span<const Standing> standings);

/// The preset's name, or "custom".
std::string policyName(const Policy& policy);

} // namespace ratescope
