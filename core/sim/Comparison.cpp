#include "core/sim/Comparison.h"

#include "core/base/Units.h"
#include "core/retry/Presets.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

double callsOfAllClients(const Profile& profile)
{
    return static_cast<double>(profile.traffic.calls) * profile.simulation.clients;
}

bool didOneJob(std::span<const Standing> standings)
{
    return std::ranges::all_of(standings, [&](const Standing& standing) {
        return standing.score.job() == standings.front().score.job();
    });
}

std::string figureFor(Measure measure, const Standing& standing)
{
    return describeValue(measure, standing.score[measure].typical);
}

std::string differentJobsVerdict(std::span<const Standing> standings)
{
    std::vector<std::string> deeds;
    for (const auto& one : standings)
        deeds.push_back(fmt::format("{} {} in {}", one.name, figureFor(Measure::Succeeded, one),
                                    figureFor(Measure::Finish, one)));
    return fmt::format("They did different jobs, so none wins. Calls done: {}.",
                       fmt::join(deeds, "; "));
}

std::string fixedTimeVerdict(std::span<const Standing> standings, const Standing& best,
                             Duration duration)
{
    auto verdict = fmt::format(
        "{}: {} in {}.",
        best.score.losesCalls()
            ? fmt::format("All of them lose calls; {} loses the smallest share. Calls done",
                          best.name)
            : best.name + " does the most calls with nothing lost",
        figureFor(Measure::Succeeded, best), describeDuration(duration));
    const auto done = [](const Standing& one) { return one.score[Measure::Succeeded].mean; };
    if (const auto& busiest = *std::ranges::max_element(standings, {}, done);
        done(busiest) > done(best))
        verdict +=
            fmt::format(" {} does {}, but loses {}.", busiest.name,
                        figureFor(Measure::Succeeded, busiest), figureFor(Measure::Lost, busiest));
    return verdict;
}

} // namespace

std::uint32_t usualSeedCount(const Profile& profile)
{
    return static_cast<std::uint32_t>(std::clamp(200'000 / callsOfAllClients(profile), 3.0, 10.0));
}

Score scoreOverSeeds(const Profile& profile, std::uint64_t seed, std::uint32_t count,
                     const WorkWatcher& watcher, TaskRunner runTasks)
{
    return scoreOverApis(profile, std::vector(count, simulatedApi(profile)), seed, watcher,
                         runTasks);
}

Score scoreOverApis(const Profile& profile, std::span<const ApiSettings> apis, std::uint64_t seed,
                    const WorkWatcher& watcher, TaskRunner runTasks)
{
    std::vector<Score> runs(apis.size());
    const auto simulateOne = [&](std::size_t run, const std::function<bool()>& keepGoing) {
        addSimulated(runs[run], profile, apis[run], seed + run, {.keepGoing = keepGoing});
    };
    runTasks(runs.size(), simulateOne, watcher);
    Score score;
    for (const auto& run : runs)
        score.add(run);
    return score;
}

std::shared_ptr<RunStore> simulateToStore(const RunInfo& info, const WorkWatcher& watcher)
{
    auto store = std::make_shared<RunStore>(info);
    const auto keepGoing = [&] {
        const auto& totals = store->summary().totals;
        const double started = static_cast<double>(totals.attempts - totals.retries);
        const double full = static_cast<double>(totals.attempts) / mostAttemptsKept;
        return full < 1 &&
               watcher(std::clamp(started / callsOfAllClients(info.profile), full, 1.0));
    };
    simulate(info.profile, simulatedApi(info.profile), info.seed,
             {.take = [&](const RunBatch& batch) { store->add(batch); },
              .keepGoing = keepGoing,
              .wantsEvents = true});
    return store;
}

std::span<const Measure> measuresFor(std::span<const Standing> standings)
{
    static_assert(allMeasures.back() == Measure::Succeeded);
    const bool sameCalls =
        standings.empty() || (didOneJob(standings) && !standings.front().score.job().duration);
    return std::span(allMeasures).first(allMeasures.size() - (sameCalls ? 1 : 0));
}

std::optional<std::size_t> winnerOf(std::span<const Standing> standings)
{
    if (standings.empty() || !didOneJob(standings))
        return std::nullopt;
    const auto rank = [](const Standing& standing) {
        const double lost = standing.score[Measure::Lost].mean;
        const double done = standing.score[Measure::Succeeded].mean;
        return std::tuple(lost > 0 ? lost / (lost + done) : 0, -done,
                          standing.score[Measure::Finish].typical);
    };
    return static_cast<std::size_t>(std::ranges::min_element(standings, {}, rank) -
                                    standings.begin());
}

std::string comparisonVerdict(std::span<const Standing> standings)
{
    const auto winner = winnerOf(standings);
    if (!winner)
        return differentJobsVerdict(standings);
    const auto& best = standings[*winner];
    if (const auto duration = best.score.job().duration)
        return fixedTimeVerdict(standings, best, *duration);
    if (best.score.losesCalls())
        return fmt::format("All of them lose calls; {} loses the fewest.", best.name);
    return fmt::format("{} finishes soonest with nothing lost, in {}.", best.name,
                       figureFor(Measure::Finish, best));
}

std::string policyName(const Policy& policy)
{
    const auto* preset = presetMatching(policy);
    return std::string(preset ? preset->name : "custom");
}

} // namespace ratescope
