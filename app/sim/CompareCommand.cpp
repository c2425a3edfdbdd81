#include "app/cli/InputFiles.h"
#include "app/sim/Contest.h"
#include "app/sim/ScoreOutput.h"
#include "app/sim/SimulatedProfile.h"
#include "app/sim/SimulationOptions.h"
#include "app/sim/TerminalWatcher.h"
#include "app/storage/Exports.h"
#include "app/storage/Files.h"
#include "app/storage/RecordingFile.h"
#include "core/base/Units.h"
#include "core/retry/Presets.h"
#include "core/settings/Setting.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::uint64_t mostSeeds = 1000;

struct CompareOptions {
    SimulationOptions simulation;
    std::vector<std::string> contenders;
    std::string seeds;
    std::string report;
    bool json = false;
};

bool namesRecording(const std::string& contender)
{
    return RecordingFile::isRecording(QString::fromStdString(contender));
}

/// A profile's path, or "current" or a preset with any "+KEY=VALUE" after it.
Policy policyOf(const std::string& contender, Profile profile)
{
    const auto path = QString::fromStdString(contender);
    if (QFileInfo(path).isFile() || path.contains(".ratescope.") || path.endsWith(".json"))
        return readProfile(path).policy;
    const auto [name, changes] = splitOnce(contender, '+');
    if (keyword(name) != "current")
        profile.policy = presetNamed(name).policy;
    for (const auto change : split(changes, "+"))
        applyAssignment(profile, (keyword(change).starts_with("policy.") ? "" : "policy.") +
                                     std::string(change));
    return profile.policy;
}

Entrant entrantNamed(const std::string& contender, const Profile& profile)
{
    if (!namesRecording(contender))
        return {contender, inField("--with", [&] { return policyOf(contender, profile); })};
    const auto file = QString::fromStdString(contender);
    return {QFileInfo(file).fileName().toStdString(), recordedRun(file)};
}

std::uint32_t seedCountOf(const CompareOptions& options, const Profile& profile)
{
    if (options.seeds.empty())
        return usualSeedCount(profile);
    const auto count = inField("--seeds", [&] { return parseCount(options.seeds); });
    if (count < 1 || count > mostSeeds)
        throw InputError("--seeds", "must be from 1 to " + grouped(mostSeeds));
    return static_cast<std::uint32_t>(count);
}

std::vector<std::string> contendersOf(const CompareOptions& options)
{
    auto contenders = options.contenders;
    if (contenders.empty())
        return {"current", "aws-adaptive", "learned"};
    if (contenders.size() > mostContenders)
        throw InputError("--with", fmt::format("takes at most {} contenders", mostContenders));
    if (contenders.size() == 1)
        contenders.insert(contenders.begin(), "current");
    return contenders;
}

std::string comparisonJson(std::span<const Standing> standings, std::uint64_t seed)
{
    Json json{{"verdict", comparisonVerdict(standings)}, {"seed", seed}};
    for (const auto& standing : standings) {
        Json row{{"name", standing.name},
                 {"simulated", standing.simulated},
                 {"runs", standing.score[Measure::Finish].runs}};
        row.update(scoreJson(standing.score));
        json["contenders"].push_back(row);
    }
    return formatJson(json, 2) + "\n";
}

/// `heading` is empty unless something was simulated just now.
std::string comparisonText(std::vector<Standing> standings, const std::string& heading)
{
    // The heading stands for "simulated", so only the rows that differ from it need a label.
    const bool headedSimulated = !heading.empty();
    for (auto& standing : standings) {
        if (standing.simulated != headedSimulated)
            standing.name += standing.simulated ? " (simulated)" : " (live)";
    }
    return heading + standingsTable(standings) + partsTable(standings) + "\n" +
           printable(comparisonVerdict(standings)) + "\n";
}

ExitCode compare(const CLI::App& command, const CompareOptions& options)
{
    const auto contenders = contendersOf(options);
    const bool simulates = !std::ranges::all_of(contenders, namesRecording);
    options.simulation.refuseChecks();
    const auto profile = simulates ? options.simulation.simulatedProfile() : Profile();
    const auto seed = options.simulation.seed();
    const auto seeds = seedCountOf(options, profile);
    const auto report = QString::fromStdString(options.report);

    // Everything is checked before any time is spent.
    if (!report.isEmpty())
        inField("--report", [&] {
            checkExportPath(report,
                            inputFilesOf(command, profile, options.simulation.profilePath()));
        });
    std::vector<Entrant> entrants;
    entrants.reserve(contenders.size());
    for (const auto& contender : contenders)
        entrants.push_back(entrantNamed(contender, profile));

    TerminalWatcher terminal(false);
    const auto contest = holdContest(
        entrants, {simulatedRunInfo(profile, seed), seeds, !report.isEmpty()}, std::ref(terminal));
    const auto standings = contest.standings();
    terminal.clear();
    if (terminal.interrupted())
        return ExitCode::Interrupted;

    const auto heading =
        fmt::format("Simulated against {}: typical value and range of {} from {}.\n\n",
                    describeSimulatedApi(profile), counted(seeds, "seed"), seed);
    if (report != "-")
        fmt::print("{}", options.json ? comparisonJson(standings, seed)
                                      : comparisonText(standings, simulates ? heading : ""));
    if (!report.isEmpty())
        exportText(comparisonPage(contest.runs, builtInTemplate), report);
    return ExitCode::Success;
}

} // namespace

Action defineCompare(CLI::App& command)
{
    const auto options = std::make_shared<CompareOptions>();
    addRepeatable(command, "--with", options->contenders, "CONTENDER",
                  "Two to four of: current (the target's policy), a preset, either\nwith changes "
                  "as in default+base=2s+attempts=10, a profile for\nits policy, or a recording");
    options->simulation.addTo(command);
    command
        .add_option("--seeds", options->seeds,
                    "How many runs of each policy (10; fewer for a large job)")
        ->type_name("N");
    command.add_option("--report", options->report, "Write the comparison, with charts, as HTML")
        ->type_name("FILE");
    command.add_flag("--json", options->json, "Print the result as JSON");
    command.footer(
        "Nothing is sent. Examples:\n"
        "  ratescope compare --limit fixed-window:limit=40,window=2s --calls 400 "
        "--concurrency 16 \\\n      --with default --with aws-adaptive+attempts=10 --with learned\n"
        "  ratescope compare --with monday.ratescope.db --with tuesday.ratescope.db");
    return [options, &command] { return compare(command, *options); };
}

} // namespace ratescope
