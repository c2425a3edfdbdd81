#include "core/tune/PlanWording.h"

#include "core/base/Units.h"
#include "core/limits/LimitWords.h"
#include "core/pacing/known/KeptLimit.h"
#include "core/profile/Requests.h"
#include "core/provenance/Provenance.h"
#include "core/tune/Candidates.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// A smaller gain is within the error of a plan.
constexpr double leastGainShare = 0.01;
/// A finish time that is less certain than this says so.
constexpr double planAccuracy = 0.05;

Duration finishOf(const Outlook& outlook, const Trial* trial)
{
    return trial && !trial->score.losesCalls() ? trial->finish() : outlook.planned.time;
}

std::string describeMean(const Trial& trial, Measure measure, std::string_view noun)
{
    const auto value = describeValue(measure, trial.score[measure].mean);
    return fmt::format("{} {}{}", value == "0" ? "no" : value, noun, value == "1" ? "" : "s");
}

std::optional<Duration> shortestTest(const Outlook& outlook)
{
    std::optional<Duration> shortest;
    for (const auto& use : outlook.limits) {
        if (const auto tested = use.limit.tested; tested && *tested > 0s)
            shortest = std::min(shortest.value_or(forever), *tested);
    }
    return shortest;
}

PlanLine bindingLine(const Profile& profile, const Outlook& outlook)
{
    const auto* otherCause =
        profile.traffic.isScheduled() && outlook.planned.atOnce >= outlook.needed.atOnce
            ? "the job's own rate decides"
            : "the calls at once and the latency decide";
    return {"Limit that binds",
            outlook.binding
                ? capitalised(describeLimit(outlook.limits[*outlook.binding].limit)) + "."
                : fmt::format("None: {} the time.", otherCause)};
}

PlanLine atOnceLine(const Outlook& outlook)
{
    const auto& [given, needed] = std::tie(outlook.given, outlook.needed);
    PlanLine line{"Calls at once", fmt::format("{} {} needed", grouped(needed.atOnce),
                                               needed.atOnce == 1 ? "is" : "are")};
    const bool costsTime = scaled(given.time, 1 - leastGainShare) > needed.time;
    if (given.atOnce >= needed.atOnce) {
        line.text += fmt::format(", and the job has {}.", grouped(given.atOnce));
    } else if (outlook.planned.atOnce > given.atOnce) {
        line.text +=
            fmt::format(", so the plan raises them from {}{}.", grouped(given.atOnce),
                        costsTime ? ", which would take " + describeJobTime(given.time) : "");
    } else {
        line.text += fmt::format("{}, but the job is held to {}.",
                                 costsTime ? " to finish in " + describeJobTime(needed.time) : "",
                                 grouped(given.atOnce));
        line.warns = costsTime;
    }
    return line;
}

PlanLine gainLine(const Outlook& outlook, const Trial* trial)
{
    PlanLine line{"A higher limit", "It would gain nothing."};
    if (!outlook.binding)
        return line;
    const auto finish = finishOf(outlook, trial);
    const auto doubled = finishIfDoubled(outlook, trial);
    line.text = doubled > scaled(finish, 1 - leastGainShare)
                    ? "Doubling that one would gain nothing, as something else then holds the job."
                    : fmt::format("With that one doubled, the job would take {}, which is {} less.",
                                  describeJobTime(doubled), describeJobTime(finish - doubled));
    return line;
}

PlanLine rangeLine(const Outlook& outlook, const Trial* trial)
{
    const double slack = planAccuracy * toSeconds(finishOf(outlook, trial));
    std::vector<std::string> sentences;
    if (const auto finish = trial ? trial->score[Measure::Finish] : Spread();
        finish.high - finish.low > slack)
        sentences.push_back(
            fmt::format("Simulated runs took {}.", describeRange(Measure::Finish, finish)));
    // Only headers tell a pacer where such a window ends.
    if (const auto* limit = outlook.binding ? &outlook.limits[*outlook.binding].limit : nullptr;
        limit && isAdvertised(*limit) && limit->rule.alignment == Alignment::Clock &&
        toSeconds(limit->rule.window) > slack)
        sentences.push_back(
            fmt::format("The windows follow the clock, so when the job starts can move its finish "
                        "by up to {}.",
                        describeJobTime(limit->rule.window)));
    return {"Range", fmt::format("{}", fmt::join(sentences, " "))};
}

void addQuotaLines(std::vector<PlanLine>& lines, const Outlook& outlook)
{
    for (const auto& use : outlook.limits) {
        if (isPace(use.limit.rule) || use.needed == 0)
            continue;
        const auto quota = listedLimits({use.limit}, "");
        const auto needed = grouped(static_cast<std::uint64_t>(std::ceil(use.needed)));
        lines.push_back(
            {"Quota",
             overrunsQuota(use)
                 ? fmt::format("The job does not fit in {}. It needs {}, and so waits for the "
                               "quota to renew.",
                               quota, needed)
                 : fmt::format("The job fits in {}, if the {} that it needs are still left.", quota,
                               needed),
             overrunsQuota(use)});
    }
    if (outlook.impossibleCalls > 0)
        lines.push_back({"Too dear",
                         fmt::format("{} can never pass, at a cost above what a limit holds.",
                                     counted(outlook.impossibleCalls, "call")),
                         true});
}

PlanLine boundsLine(const Policy& own, const Policy& planned)
{
    std::vector<std::string> raised;
    const auto note = [&](std::string_view name, const auto& from, const auto& to, auto describe) {
        if (from && to > from)
            raised.push_back(fmt::format("{} from {} to {}", name, describe(*from), describe(*to)));
    };
    note("a call's deadline", own.deadline, planned.deadline, describeJobTime);
    note("the run's time", own.runTime, planned.runTime, describeJobTime);
    note("the run's attempts", own.runAttempts, planned.runAttempts, grouped);
    return {"Bounds", raised.empty() ? ""
                                     : fmt::format("So that no call is lost, the plan raises {}.",
                                                   fmt::join(raised, ", and "))};
}

PlanLine testedLine(const Outlook& outlook, const Trial* trial)
{
    std::vector<std::string> sentences;
    if (const auto tested = shortestTest(outlook)) {
        const double times = timesBeyondTested(outlook, trial).value_or(0);
        sentences.push_back(
            times > 1
                ? fmt::format("For {}. The job runs {} times as long, so it may meet a slower "
                              "limit that did not show.",
                              describeJobTime(*tested), describeNumber(std::ceil(times * 10) / 10))
                : fmt::format("For {}, which covers the whole job.", describeJobTime(*tested)));
    }
    for (const auto& [source, words] :
         {std::pair{LimitSource::Advertised, "Advertised, but untested"},
          {LimitSource::Typed, "Typed, and untested"},
          {LimitSource::Measured, "Measured, but never held"}}) {
        Limits untested;
        for (const auto& use : outlook.limits) {
            if (use.limit.source == source && use.limit.tested.value_or(0s) == 0s)
                untested.push_back(use.limit);
        }
        if (!untested.empty())
            sentences.push_back(fmt::format("{}: {}.", words, listedLimits(untested, " and ")));
    }
    return {"Tested", fmt::format("{}", fmt::join(sentences, " "))};
}

/// A probe saves the cost of its one sample, which the rows may not share.
std::string noteOnFixedCosts(const Profile& profile, const Outlook& outlook)
{
    const auto job = requestsInJob(profile.requests);
    if (profile.traffic.rows.empty() || job.size() != 1)
        return {};
    for (const auto& [unit, cost] : profile.requests[job.front()].costs) {
        const auto countsIt = [&unit = unit](const LimitUse& use) {
            return use.limit.unit == unit;
        };
        if (variablesIn(cost).empty() && std::ranges::any_of(outlook.limits, countsIt))
            return fmt::format(
                "Every row costs {} {}. If they differ, take the cost from a column, "
                "as in {}={{{{size}}}}.",
                cost, unit, unit);
    }
    return {};
}

std::string noteOnLimitsSetAside(const Profile& profile)
{
    if (!profile.simulation.limit)
        return {};
    Limits setAside;
    for (const auto& own : knownLimitsIn(ownFoundLimit(profile))) {
        const auto isIt = [&](const Limit& limit) {
            return limit.rule == own.limit.rule || limit.rule == own.tightest;
        };
        if (std::ranges::none_of(*profile.simulation.limit, isIt))
            setAside.push_back(own.limit);
    }
    return setAside.empty()
               ? ""
               : fmt::format("The simulated limits stand in for the profile's own: {}.",
                             listedLimits(setAside, " and "));
}

/// A pacer allows for the latency's spread once in each window.
std::string noteOnSteadyLatency(const Profile& profile, const Outlook& outlook)
{
    const auto& latency = profile.simulation.latency;
    if (!latency || isDemoJob(profile.requests) || !outlook.binding ||
        profile.simulation.jitter != SimulationSettings().jitter)
        return {};
    const auto window = refillTime(outlook.limits[*outlook.binding].limit.rule);
    if (window == 0s || *latency < scaled(window, planAccuracy))
        return {};
    return "The latency is taken to be steady. If it varies, this job takes much longer, so "
           "measure it with a probe or set simulation.jitter.";
}

PlanLine assumedLine(const Profile& profile, const Outlook& outlook)
{
    std::vector<std::string> sentences;
    if (!knowsLatency(profile))
        sentences.push_back(fmt::format("The latency is not known. The time is for replies in {}, "
                                        "and the calls at once for replies in {}.",
                                        describeJobTime(simulatedApi(profile).latency),
                                        describeJobTime(cautiousLatency)));
    sentences.push_back(noteOnSteadyLatency(profile, outlook));
    sentences.push_back(noteOnUnknownLimits(profile));
    sentences.push_back(noteOnFixedCosts(profile, outlook));
    sentences.push_back(noteOnLimitsSetAside(profile));
    std::erase(sentences, "");
    return {"Assumed", fmt::format("{}", fmt::join(sentences, " "))};
}

} // namespace

std::string planHeadline(const Outlook& outlook, const Trial* trial)
{
    if (!trial)
        return "Done in about " + describeJobTime(outlook.planned.time);
    const auto finish = describeJobTime(trial->finish());
    return trial->score.losesCalls() ? fmt::format("Over in {}, with {}", finish,
                                                   describeMean(*trial, Measure::Lost, "lost call"))
                                     : "Done in " + finish;
}

std::vector<PlanLine> planLines(const Profile& profile, const Outlook& outlook, const Trial* trial)
{
    std::vector lines{bindingLine(profile, outlook), atOnceLine(outlook), gainLine(outlook, trial)};
    lines.push_back(rangeLine(outlook, trial));
    addQuotaLines(lines, outlook);
    lines.push_back(boundsLine(profile.policy, trial ? trial->policy : profile.policy));
    lines.push_back(testedLine(outlook, trial));
    lines.push_back(assumedLine(profile, outlook));
    std::erase_if(lines, [](const PlanLine& line) { return line.text.empty(); });
    return lines;
}

Duration finishIfDoubled(const Outlook& outlook, const Trial* trial)
{
    // A policy is taken to stay as far from the ideal client as it is now.
    const auto finish = finishOf(outlook, trial);
    return outlook.binding && outlook.ifDoubled < outlook.planned.time
               ? scaled(finish, toSeconds(outlook.ifDoubled) / toSeconds(outlook.planned.time))
               : finish;
}

std::optional<double> timesBeyondTested(const Outlook& outlook, const Trial* trial)
{
    const auto tested = shortestTest(outlook);
    return tested ? std::optional(toSeconds(finishOf(outlook, trial)) / toSeconds(*tested))
                  : std::nullopt;
}

bool overrunsQuota(const LimitUse& use)
{
    return !isPace(use.limit.rule) && use.isReached();
}

std::string describeTrial(const Trial& trial)
{
    return fmt::format("{}, with {} and {}", describePolicy(trial.policy),
                       describeMean(trial, Measure::Refusals, "refusal"),
                       describeMean(trial, Measure::Lost, "lost call"));
}

std::string tuningVerdict(const Tuning& tuning)
{
    const auto& best = tuning.trials.front();
    const auto& finish = best.score[Measure::Finish];
    const auto deadline = describeJobTime(tuning.goal.deadline);
    switch (tuning.prospect) {
    case Prospect::Impossible:
        return fmt::format("The deadline of {} cannot be met: under this limit and traffic no "
                           "client can finish in less than {}.",
                           deadline, describeJobTime(tuning.bestPossible));
    case Prospect::Missed:
        return fmt::format("The deadline of {} cannot be met by any policy tried.", deadline);
    case Prospect::AtRisk:
        return fmt::format("The deadline of {} is at risk: the slowest run took {}.", deadline,
                           describeValue(Measure::Finish, finish.high));
    case Prospect::LosesCalls: return "Every policy that can be handed over loses calls.";
    case Prospect::Met: break;
    }
    switch (tuning.goal.aim) {
    case Aim::Deadline:
        return fmt::format("Of those that are done within {}, it is refused least.", deadline);
    case Aim::FewestRefusals: return "It is refused least.";
    case Aim::Soonest: break;
    }
    if (hammers(best, tuning.outlook.reachedLimits()))
        return "Every policy that completes the job hammers the API, and this one does so least.";
    return "It is the soonest, to within 3%, of those that do not hammer the API.";
}

std::vector<Standing> standingsOf(const Tuning& tuning, const Policy& current)
{
    std::vector<Standing> standings;
    standings.reserve(tuning.trials.size());
    for (const auto& trial : tuning.trials)
        standings.push_back(
            {(trial.policy == current ? "current: " : "") + describePolicy(trial.policy),
             trial.score});
    return standings;
}

std::string listedLimits(const Limits& limits, std::string_view conjunction)
{
    std::string text;
    for (const auto& limit : limits) {
        if (!text.empty())
            text += &limit == &limits.back() ? conjunction : ", ";
        text += describeAllowance(limit);
        if (!limit.on.empty())
            text += fmt::format(" for {}", fmt::join(limit.on, "+"));
    }
    return text;
}

} // namespace ratescope
