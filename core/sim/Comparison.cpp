#include "core/sim/Comparison.h"

#include "core/retry/Presets.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

double callsOfAllClients(const Profile& profile)
{
    return static_cast<double>(profile.traffic.calls) * profile.simulation.clients;
}

} // namespace

std::uint32_t usualSeedCount(const Profile& profile)
{
    return static_cast<std::uint32_t>(std::clamp(200'000 / callsOfAllClients(profile), 3.0, 10.0));
}

Score scoreOverSeeds(const Profile& profile, std::uint64_t seed, std::uint32_t count,
                     const WorkWatcher& watcher, TaskRunner runTasks)
{
    const auto api = simulatedApi(profile);
    std::vector<Score> runs(count);
    const auto simulateOne = [&](std::size_t run, const std::function<bool()>& keepGoing) {
        addSimulated(runs[run], profile, api, seed + run, {.keepGoing = keepGoing});
    };
    runTasks(count, simulateOne, watcher);
    Score score;
    for (const auto& run : runs)
        score.add(run);
    return score;
}

std::shared_ptr<RunStore> simulateToStore(const RunInfo& info, const WorkWatcher& watcher)
{
    auto store = std::make_shared<RunStore>(info);
    RunBatch rest;
    const auto keepGoing = [&] {
        const auto& totals = store->summary().totals;
        const double started = static_cast<double>(totals.attempts - totals.retries);
        const double full = static_cast<double>(totals.attempts) / mostAttemptsKept;
        return full < 1 &&
               watcher(std::clamp(started / callsOfAllClients(info.profile), full, 1.0));
    };
    rest.progress = simulate(info.profile, simulatedApi(info.profile), info.seed,
                             {.attempt = [&](const Attempt& attempt) { store->add(attempt); },
                              .event = [&](const RunEvent& event) { rest.events.push_back(event); },
                              .keepGoing = keepGoing});
    rest.now = store->summary().totals.lastEnd;
    std::ranges::stable_sort(rest.events, {}, &RunEvent::at);
    store->add(rest);
    return store;
}

std::size_t winnerOf(std::span<const Standing> standings)
{
    const auto rank = [](const Standing& standing) {
        return std::pair(standing.score[Measure::Lost].mean, standing.score[Measure::Finish].mean);
    };
    return static_cast<std::size_t>(std::ranges::min_element(standings, {}, rank) -
                                    standings.begin());
}

std::string comparisonVerdict(std::span<const Standing> standings)
{
    const auto& best = standings[winnerOf(standings)];
    if (best.score.losesCalls())
        return fmt::format("All of them lose calls; {} loses the fewest.", best.name);
    return fmt::format("{} finishes soonest with nothing lost, in {}.", best.name,
                       describeValue(Measure::Finish, best.score[Measure::Finish].mean));
}

std::string policyName(const Policy& policy)
{
    const auto* preset = presetMatching(policy);
    return std::string(preset ? preset->name : "custom");
}

} // namespace ratescope
