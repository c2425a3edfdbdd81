#include "app/platform/AllCores.h"
#include "app/sim/ScoreOutput.h"
#include "app/sim/SimulationOptions.h"
#include "app/sim/TerminalWatcher.h"
#include "core/base/Units.h"
#include "core/tune/Candidates.h"
#include "core/tune/Tune.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::size_t trialsListed = 5;

struct TuneOptions {
    SimulationOptions simulation;
    std::optional<std::string> aim;
    std::optional<std::string> deadline;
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
        finish.add(trial.score[Measure::Finish].mean);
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
            cell(score[Measure::Finish].mean - finish.low, finish.high - finish.low, columns);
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

std::string tuningText(const Tuning& tuning, const Profile& profile)
{
    std::vector<Standing> standings;
    for (std::size_t place = 0; place < tuning.trials.size(); ++place) {
        const auto& trial = tuning.trials[place];
        if (trial.policy == profile.policy)
            standings.push_back({fmt::format("{} current", place + 1), trial.score});
        else if (place < trialsListed)
            standings.push_back(
                {fmt::format("{} {}", place + 1, describePolicy(trial.policy)), trial.score});
    }
    const auto changes = assignmentsBetween(profile.policy, tuning.trials.front().policy);
    return fmt::format(
        "Simulated {} policies against {}.\nRanges are over seeds and over the doubt "
        "about the limit.\n\n{}\n{}\n{}\n{}\n",
        tuning.tried, describeSimulatedApi(profile), textPlot(tuning), standingsTable(standings),
        tuningVerdict(tuning),
        changes.empty() ? "That is the current policy."
                        : fmt::format("To use it, add: --set {}", fmt::join(changes, " --set ")));
}

std::string tuningJson(const Tuning& tuning, const Profile& profile, std::uint64_t seed)
{
    auto trials = Json::array();
    for (const auto& trial : tuning.trials) {
        trials.push_back({{"policy", describePolicy(trial.policy)},
                          {"set", assignmentsBetween(profile.policy, trial.policy)}});
        trials.back().update(scoreJson(trial.score));
    }
    const bool timed = tuning.goal.aim == Aim::Deadline;
    return formatJson({{"simulated", true},
                       {"goal", nameOf(tuning.goal.aim)},
                       {"deadline_s", timed ? Json(toSeconds(tuning.goal.deadline)) : Json()},
                       {"prospect", nameOf(tuning.prospect)},
                       {"verdict", tuningVerdict(tuning)},
                       {"best_possible_s", toSeconds(tuning.bestPossible)},
                       {"tried", tuning.tried},
                       {"seed", seed},
                       {"choice", trials.front()},
                       {"trials", trials}},
                      2) +
           "\n";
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
    command.add_flag("--json", options->json, "Print the result as JSON");
    command.add_flag("-q,--quiet", options->quiet, "Print no progress");
    command.footer("Nothing is sent. Exits with 1 if the goal cannot be met. Example:\n"
                   "  ratescope tune --limit token-bucket:rate=20/s,capacity=11 --calls 50000 "
                   "--concurrency 16 --deadline 45m");

    return [options] {
        const auto goal = goalOf(*options);
        options->simulation.refuseChecks();
        const auto profile = options->simulation.simulatedProfile();
        const auto seed = options->simulation.seed();
        TerminalWatcher watcher(options->quiet);
        const auto tuning = tune(profile, goal, seed, std::ref(watcher), runOnAllCores);
        watcher.clear();
        if (!tuning)
            return ExitCode::Interrupted;
        fmt::print("{}", options->json ? tuningJson(*tuning, profile, seed)
                                       : tuningText(*tuning, profile));
        return tuning->prospect == Prospect::Met ? ExitCode::Success : ExitCode::Failed;
    };
}

} // namespace ratescope
