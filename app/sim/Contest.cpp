#include "app/sim/Contest.h"

#include "app/platform/AllCores.h"
#include "core/tune/Tune.h"

namespace ratescope {

std::vector<Standing> Contest::standings() const
{
    std::vector<Standing> all(runs.size());
    std::ranges::transform(runs, all.begin(), &ComparedRun::standing);
    return all;
}

Contest holdContest(const std::vector<Entrant>& entrants, const ContestRules& rules,
                    const WorkWatcher& watcher)
{
    Contest contest;
    const auto report = [&](double done) {
        return watcher((static_cast<double>(contest.runs.size()) + done) /
                       static_cast<double>(entrants.size()));
    };
    for (const auto& [name, entry] : entrants) {
        auto& store = contest.stores.emplace_back();
        if (const auto* made = std::get_if<RunSource>(&entry)) {
            contest.runs.push_back(comparedAlone(name, *made));
            continue;
        }
        auto info = rules.job;
        info.profile.policy = std::get<Policy>(entry);
        if (rules.keepsRuns)
            store = simulateToStore(info, [&](double) { return report(0); });
        const auto score =
            rules.seeds
                ? scoreOverSeeds(info.profile, info.seed, *rules.seeds, report, runOnAllCores)
                : scoreAsPlanned(info.profile, info.seed, report, runOnAllCores);
        contest.runs.push_back({{name, score}, store ? storedRun(store) : RunSource()});
    }
    return contest;
}

} // namespace ratescope
