#include "core/tune/Tune.h"

#include "core/limits/Throughput.h"
#include "core/profile/Job.h"
#include "core/provenance/Provenance.h"
#include "core/settings/Setting.h"
#include "core/sim/BestPossible.h"
#include "core/tune/Candidates.h"
#include "core/tune/ShortJob.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// In simulated calls, for each of the search's two stages.
constexpr double workPerStage = 360'000;
/// Whatever the work: the profile's own policy, pacing by the known limits, and its best rival.
constexpr double fewestTrials = 3;
/// A shortened job has at least so many calls, and fills the limit that binds so many times.
constexpr double shortJob = 2000;
constexpr double capacitiesInShortJob = 5;
/// A first stage pays only if its job is this many times shorter.
constexpr double shorteningWorthwhile = 4;
/// A policy that needs more attempts than this for each call is not worth finishing.
constexpr double mostAttemptsPerCall = 25;
constexpr int refinements = 2;

ApiSettings withLimitScaled(ApiSettings api, double factor)
{
    // Counts are configured in whole numbers and found exactly; it is time that is in doubt.
    auto limits = api.limits();
    for (auto& limit : limits) {
        limit.rule.rate.perSecond *= factor;
        limit.rule.window = scaled(limit.rule.window, 1 / factor);
    }
    api.setLimits(limits);
    return api;
}

double callsOf(const Profile& job)
{
    return static_cast<double>(job.traffic.calls) * job.simulation.clients;
}

/// The longer a run, the less it differs from the next.
std::size_t runsPerTrial(const Profile& job)
{
    const double affordable = workPerStage / fewestTrials / callsOf(job);
    return static_cast<std::size_t>(
        std::clamp(affordable, 1.0, callsOf(job) < shortJob / 2 ? 6.0 : 3.0));
}

/// Of the plausible ones. The tightest comes first, as a large job has only one run.
const ApiSettings& apiOfRun(const std::vector<ApiSettings>& apis, std::size_t run)
{
    return apis[(run + 1) % apis.size()];
}

Prospect prospectOf(const Tuning& tuning)
{
    const auto& score = tuning.trials.front().score;
    const bool timed = tuning.goal.aim == Aim::Deadline;
    const double deadline = toSeconds(tuning.goal.deadline);
    // Letting one call pass another can beat a client that makes them in order.
    const bool inTime = !score.losesCalls() && score[Measure::Finish].mean <= deadline;
    if (timed && !inTime && tuning.bestPossible > tuning.goal.deadline)
        return Prospect::Impossible;
    if (score.losesCalls())
        return Prospect::LosesCalls;
    if (!timed || score[Measure::Finish].high <= deadline)
        return Prospect::Met;
    return inTime ? Prospect::AtRisk : Prospect::Missed;
}

/// Tries many policies on a shortened job, then the best of them on the whole one.
class PolicySearch {
public:
    PolicySearch(const Profile& profile, const Outlook& outlook, std::uint64_t seed,
                 const WorkWatcher& watcher, TaskRunner runTasks)
        : profile_(plannedProfile(profile, outlook, profile.policy)), outlook_(outlook),
          apis_(plausibleApis(profile)), seed_(seed), watcher_(watcher), runTasks_(runTasks)
    {
    }

    std::optional<Tuning> run(const Goal& goal)
    {
        Tuning tuning{.goal = goal, .outlook = outlook_, .bestPossible = bestTimeOf(profile_)};
        const auto allowed = throughputOf(outlook_.reachedLimits(), demandsOf(profile_));
        const auto brief = shortenedJob(
            profile_, std::max(shortJob, capacitiesInShortJob * allowed.bindingCapacity));
        if (shorteningWorthwhile * callsOf(brief) > callsOf(profile_)) {
            tuning.trials = explore(profile_, goal, 1);
            tuning.tried = tuning.trials.size();
        } else {
            auto briefGoal = goal;
            if (tuning.bestPossible > 0s)
                briefGoal.deadline = scaled(goal.deadline, toSeconds(bestTimeOf(brief)) /
                                                               toSeconds(tuning.bestPossible));
            const auto explored = explore(brief, briefGoal, 0.4);
            tuning.tried = explored.size();
            tuning.trials = tryOut(profile_, finalistsOf(explored), 0.6);
        }
        if (stopped_)
            return std::nullopt;
        rankTrials(tuning.trials, goal, outlook_.reachedLimits());
        tuning.prospect = prospectOf(tuning);
        return tuning;
    }

private:
    static std::size_t affordableTrials(const Profile& job)
    {
        const double each = callsOf(job) * static_cast<double>(runsPerTrial(job));
        return static_cast<std::size_t>(std::max(workPerStage / each, fewestTrials));
    }

    Duration bestTimeOf(const Profile& job) const
    {
        return bestPossibleTime(job, apis_.front(), seed_).value_or(0s);
    }

    std::vector<Trial> explore(const Profile& job, const Goal& goal, double share)
    {
        auto policies = tuningCandidates(profile_, outlook_);
        std::vector<Trial> trials;
        for (int round = 0; round <= refinements; ++round) {
            std::vector<Policy> fresh;
            for (const auto& policy : policies) {
                if (trials.size() + fresh.size() < affordableTrials(job) &&
                    std::ranges::find(trials, policy, &Trial::policy) == trials.end() &&
                    std::ranges::find(fresh, policy) == fresh.end())
                    fresh.push_back(policy);
            }
            std::ranges::move(tryOut(job, fresh, share * (round == 0 ? 0.8 : 0.2 / refinements)),
                              std::back_inserter(trials));
            rankTrials(trials, goal, outlook_.reachedLimits());
            policies.clear();
            for (const auto& trial :
                 std::span(trials).first(std::min<std::size_t>(trials.size(), 3)))
                std::ranges::copy(neighboursOf(trial.policy), std::back_inserter(policies));
        }
        return trials;
    }

    /// The profile's own policy, pacing by the known limits, the best of each other kind, and then
    /// the best of the rest, but only one for each fixed pace.
    std::vector<Policy> finalistsOf(const std::vector<Trial>& ranked) const
    {
        auto finalists = tuningCandidates(profile_, outlook_);
        finalists.resize(finalists[0] == finalists[1] ? 1 : 2);
        const auto count = affordableTrials(profile_);
        for (const bool newKindsOnly : {true, false}) {
            for (const auto& trial : ranked) {
                const auto& policy = trial.policy;
                const auto isAlike = [&](const Policy& other) {
                    const bool samePace =
                        policy.pacing == Pacing::Fixed && other.paceRate == policy.paceRate;
                    return other == policy ||
                           (other != profile_.policy && other.pacing == policy.pacing &&
                            (newKindsOnly || samePace));
                };
                if (finalists.size() < count && std::ranges::none_of(finalists, isAlike))
                    finalists.push_back(policy);
            }
        }
        return finalists;
    }

    /// `share` is of the whole search, for the watcher.
    std::vector<Trial> tryOut(const Profile& job, const std::vector<Policy>& policies, double share)
    {
        const auto runs = runsPerTrial(job);
        std::vector<Score> scores(policies.size() * runs);
        const auto simulateOne = [&](std::size_t index, const std::function<bool()>& keepGoing) {
            auto tried = job;
            tried.policy = policies[index / runs];
            const auto run = index % runs;
            double attempts = 0;
            addSimulated(
                scores[index], tried, apiOfRun(apis_, run), seed_ + run,
                {.take =
                     [&](const RunBatch& batch) {
                         attempts += static_cast<double>(batch.attempts.size());
                     },
                 .keepGoing =
                     [&] { return attempts < mostAttemptsPerCall * callsOf(job) && keepGoing(); }});
        };
        stopped_ = stopped_ || !runTasks_(scores.size(), simulateOne, [&](double done) {
                       return watcher_(done_ + share * done);
                   });
        done_ += share;

        std::vector<Trial> trials(policies.size());
        for (std::size_t index = 0; index < trials.size(); ++index) {
            trials[index].policy = policies[index];
            for (const auto& run : std::span(scores).subspan(index * runs, runs))
                trials[index].score.add(run);
        }
        return trials;
    }

    Profile profile_;
    const Outlook& outlook_;
    std::vector<ApiSettings> apis_;
    std::uint64_t seed_;
    const WorkWatcher& watcher_;
    TaskRunner runTasks_;
    bool stopped_ = false;
    double done_ = 0;
};

} // namespace

std::vector<ApiSettings> plausibleApis(const Profile& profile)
{
    const auto api = simulatedApi(profile);
    if (const auto& found = ownFoundLimit(profile);
        !profile.simulation.limit && found.limit && found.tightest && found.loosest) {
        std::vector apis(3, api);
        apis[1].setLimits(*found.tightest);
        apis[2].setLimits(*found.loosest);
        return apis;
    }
    const double doubt = profile.simulation.doubt;
    return {api, withLimitScaled(api, 1 / (1 + doubt)), withLimitScaled(api, 1 + doubt)};
}

Score scoreAsPlanned(const Profile& job, std::uint64_t seed, const WorkWatcher& watcher,
                     TaskRunner runTasks)
{
    const auto plausible = plausibleApis(job);
    std::vector<ApiSettings> apis;
    while (apis.size() < runsPerTrial(job))
        apis.push_back(apiOfRun(plausible, apis.size()));
    return scoreOverApis(job, apis, seed, watcher, runTasks);
}

std::optional<Tuning> tune(const Profile& profile, const Outlook& outlook, Goal goal,
                           std::uint64_t seed, const WorkWatcher& watcher, TaskRunner runTasks)
{
    return PolicySearch(profile, outlook, seed, watcher, runTasks).run(goal);
}

Profile plannedProfile(Profile profile, const Outlook& outlook, const Policy& policy)
{
    profile.policy = policy;
    profile.traffic.concurrency = outlook.planned.atOnce;
    return profile;
}

std::vector<std::string> assignmentsBetween(const Profile& from, const Profile& to)
{
    std::vector<std::string> assignments;
    for (const auto group : names("policy", "traffic", "found")) {
        for (const auto* setting : settingsIn(group)) {
            if (const auto value = setting->get(to); value != setting->get(from))
                assignments.push_back(fmt::format("{}={}", setting->key, value));
        }
    }
    return assignments;
}

} // namespace ratescope
