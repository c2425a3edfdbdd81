#include "app/cli/InputFiles.h"
#include "app/platform/AllCores.h"
#include "app/sim/ScoreOutput.h"
#include "app/sim/SimulatedProfile.h"
#include "app/sim/SimulationOptions.h"
#include "app/sim/TerminalWatcher.h"
#include "app/storage/Exports.h"
#include "app/storage/Files.h"
#include "core/base/Units.h"
#include "core/export/CurlCommand.h"
#include "core/export/report/PlanReport.h"
#include "core/profile/Requests.h"
#include "core/provenance/OwnLimits.h"
#include "core/tune/Candidates.h"
#include "core/tune/PlanWording.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::size_t trialsListed = 5;

struct TuneOptions {
    SimulationOptions simulation;
    std::optional<std::string> aim;
    std::optional<std::string> deadline;
    std::string report;
    bool json = false;
    bool quiet = false;
};

Goal goalOf(const TuneOptions& options)
{
    const auto aim = inField("--goal", [&] {
        return parseName<Aim>(options.aim.value_or(options.deadline ? "deadline" : "soonest"));
    });
    if (options.deadline.has_value() != (aim == Aim::Deadline))
        throw InputError("--deadline", options.deadline
                                           ? "goes only with --goal deadline"
                                           : "is needed for that goal, as in --deadline 1h");
    return {aim,
            inField("--deadline", [&] { return parseDuration(options.deadline.value_or("0s")); })};
}

/// Time against refusals in characters. The listed trials show as their numbers.
std::string textPlot(const Tuning& tuning)
{
    constexpr int columns = 60;
    constexpr int rows = 10;
    Spread finish;
    Spread refusals;
    for (const auto& trial : tuning.trials) {
        finish.add(trial.score[Measure::Finish].typical);
        refusals.add(trial.score[Measure::Refusals].mean);
    }
    std::vector lines(rows, std::string(columns, ' '));
    const auto cell = [](double value, double span, int cells) {
        return static_cast<std::size_t>(span > 0 ? std::lround(value / span * (cells - 1)) : 0);
    };
    for (auto place = tuning.trials.size(); place-- > 0;) {
        const auto& score = tuning.trials[place].score;
        const auto row =
            cell(std::log1p(score[Measure::Refusals].mean), std::log1p(refusals.high), rows);
        const auto column =
            cell(score[Measure::Finish].typical - finish.low, finish.high - finish.low, columns);
        const char other = score.losesCalls() ? 'x' : '.';
        lines[rows - 1 - row][column] =
            place < trialsListed ? static_cast<char>('1' + place) : other;
    }
    std::string text = "Refusals (logarithmic) against finish time; x loses calls\n";
    for (std::size_t row = 0; row < lines.size(); ++row) {
        const auto label = row == 0 ? describeValue(Measure::Refusals, refusals.high)
                                    : std::string(row + 1 == lines.size() ? "0" : "");
        text += fmt::format("{:>9} |{}\n", label,
                            lines[row].erase(lines[row].find_last_not_of(' ') + 1));
    }
    return text + fmt::format("{:10}+{:-<{}}\n{:11}{:<{}}{:>{}}\n", "", "", columns, "",
                              describeValue(Measure::Finish, finish.low), columns / 2,
                              describeValue(Measure::Finish, finish.high), columns / 2);
}

/// What `run` and `export` need, beside the job itself, to follow the trial.
std::vector<std::string> settingsFor(const Trial& trial, const Tuning& tuning,
                                     const Profile& profile)
{
    auto planned = plannedProfile(profile, tuning.outlook, trial.policy);
    if (const auto& given = profile.simulation.limit;
        given && trial.policy.pacing == Pacing::Known && !isDemoJob(profile.requests))
        planned.found = {.limit = given};
    return assignmentsBetween(profile, planned);
}

std::string planText(const Tuning& tuning, const Profile& profile)
{
    const auto& choice = tuning.trials.front();
    auto lines = planLines(profile, tuning.outlook, &choice);
    lines.push_back({"Policy", capitalised(describeTrial(choice)) + "."});
    lines.push_back({"", tuningVerdict(tuning)});
    auto text = fmt::format("{}: {}.\n\n", counted(choice.score.job().calls, "call"),
                            lowered(planHeadline(tuning.outlook, &choice)));
    for (const auto& line : lines)
        text += fmt::format("  {:18}{}\n", line.label, printable(line.text));
    return text;
}

std::string tuningText(const Tuning& tuning, const Profile& profile)
{
    auto all = standingsOf(tuning, profile.policy);
    std::vector<Standing> listed;
    for (std::size_t place = 0; place < all.size(); ++place) {
        all[place].name = fmt::format("{} {}", place + 1, all[place].name);
        if (place < trialsListed || tuning.trials[place].policy == profile.policy)
            listed.push_back(all[place]);
    }
    std::string options;
    for (const auto& setting : settingsFor(tuning.trials.front(), tuning, profile))
        options += " --set " + shellWord(setting);
    return fmt::format("{}\nSimulated {} policies against {}.\nRanges are over seeds and over any "
                       "doubt about the limits.\n\n{}\n{}\n{}\n",
                       planText(tuning, profile), tuning.tried, describeSimulatedApi(profile),
                       textPlot(tuning), standingsTable(listed),
                       options.empty() ? "That is the current policy."
                                       : "To use it, add:" + options);
}

Json planJson(const Tuning& tuning, const Profile& profile)
{
    const auto& outlook = tuning.outlook;
    const auto& choice = tuning.trials.front();
    Limits all;
    for (const auto& use : outlook.limits)
        all.push_back(use.limit);
    const auto names = namesOfLimits(all);
    auto limits = Json::array();
    for (const auto& [limit, needed, held] : outlook.limits)
        limits.push_back({{"name", names[limits.size()]},
                          {"limit", textToEdit(limit)},
                          {"source", limit.source ? Json(nameOf(*limit.source)) : Json()},
                          {"tested_s", limit.tested ? Json(toSeconds(*limit.tested)) : Json()},
                          {"needed", needed},
                          {"waited_s", toSeconds(held)}});
    std::vector<std::string> lines;
    for (const auto& line : planLines(profile, outlook, &choice))
        lines.push_back(line.label + ": " + line.text);
    const auto beyond = timesBeyondTested(outlook, &choice);
    return {{"finish_s", toSeconds(choice.finish())},
            {"binding", outlook.binding ? limits[*outlook.binding] : Json()},
            {"finish_if_doubled_s", toSeconds(finishIfDoubled(outlook, &choice))},
            {"concurrency", outlook.planned.atOnce},
            {"concurrency_needed", outlook.needed.atOnce},
            {"fits_quotas", std::ranges::none_of(outlook.limits, overrunsQuota)},
            {"times_beyond_tested", beyond ? Json(*beyond) : Json()},
            {"limits", limits},
            {"summary", lines}};
}

std::string tuningJson(const Tuning& tuning, const Profile& profile, std::uint64_t seed)
{
    auto trials = Json::array();
    for (const auto& trial : tuning.trials) {
        trials.push_back({{"policy", describePolicy(trial.policy)},
                          {"set", settingsFor(trial, tuning, profile)}});
        trials.back().update(scoreJson(trial.score));
    }
    const auto& choice = tuning.trials.front();
    const bool timed = tuning.goal.aim == Aim::Deadline;
    return formatJson({{"simulated", true},
                       {"plan", planJson(tuning, profile)},
                       {"goal", nameOf(tuning.goal.aim)},
                       {"deadline_s", timed ? Json(toSeconds(tuning.goal.deadline)) : Json()},
                       {"prospect", nameOf(tuning.prospect)},
                       {"verdict", fmt::format("{}: {}. {}", planHeadline(tuning.outlook, &choice),
                                               describeTrial(choice), tuningVerdict(tuning))},
                       {"best_possible_s", toSeconds(tuning.bestPossible)},
                       {"tried", tuning.tried},
                       {"seed", seed},
                       {"choice", trials.front()},
                       {"trials", trials}},
                      2) +
           "\n";
}

ExitCode makePlan(const CLI::App& command, const TuneOptions& options)
{
    const auto goal = goalOf(options);
    const auto& simulation = options.simulation;
    simulation.refuseChecks();
    const auto profile = simulation.simulatedProfile();
    const auto seed = simulation.seed();
    const auto report = QString::fromStdString(options.report);
    if (!report.isEmpty())
        inField("--report", [&] {
            checkExportPath(report, inputFilesOf(command, profile, simulation.profilePath()));
        });

    TerminalWatcher watcher(options.quiet);
    const auto atOnce =
        simulation.sets("traffic.concurrency") ? AtOnce::Keep : AtOnce::RaiseIfNeeded;
    const auto outlook = outlookOf(profile, atOnce, seed, std::ref(watcher));
    if (!outlook)
        return ExitCode::Interrupted;
    watcher.setCaption(planHeadline(*outlook, nullptr) + ". Trying policies");
    const auto tuning = tune(profile, *outlook, goal, seed, std::ref(watcher), runOnAllCores);
    watcher.clear();
    if (!tuning)
        return ExitCode::Interrupted;
    if (report != "-")
        fmt::print("{}", options.json ? tuningJson(*tuning, profile, seed)
                                      : tuningText(*tuning, profile));
    if (!report.isEmpty())
        exportText(planReport(simulatedRunInfo(profile, seed), *tuning, 0, builtInTemplate),
                   report);
    return tuning->prospect == Prospect::Met ? ExitCode::Success : ExitCode::Failed;
}

} // namespace

Action defineTune(CLI::App& command)
{
    const auto options = std::make_shared<TuneOptions>();
    command
        .add_option("--goal", options->aim, "soonest (the default), fewest-refusals or deadline")
        ->type_name("GOAL");
    command.add_option("--deadline", options->deadline, "When the whole job must be done")
        ->type_name("1h");
    options->simulation.addTo(command);
    command.add_option("--report", options->report, "Write the plan as HTML")->type_name("FILE");
    command.add_flag("--json", options->json, "Print the result as JSON");
    command.add_flag("-q,--quiet", options->quiet, "Print no progress");
    command.footer(
        "Nothing is sent. The calls at once are raised as needed, unless you give\n"
        "--concurrency. Exits with 1 if the goal cannot be met. Example:\n"
        "  ratescope tune --limit 20/s --limit 100000/day --latency 300ms --calls 50000");
    return [options, &command] { return makePlan(command, *options); };
}

} // namespace ratescope
