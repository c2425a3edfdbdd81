#include "app/sim/SimulationOptions.h"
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
    bool json = false;
};

bool namesRecording(const std::string& contender)
{
    return RecordingFile::isRecording(QString::fromStdString(contender));
}

Standing standingOfRecording(const std::string& path)
{
    const RecordingFile file(QString::fromStdString(path));
    Summary summary;
    file.read([&](const RunBatch& batch) {
        for (const auto& attempt : batch.attempts)
            summary.add(attempt);
        return true;
    });
    summary.progress = file.lastState().progress;
    const auto info = file.info();
    return {QFileInfo(QString::fromStdString(path)).fileName().toStdString(),
            scoreOfRun(info, summary), info.kind == RunKind::Simulated};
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

std::uint32_t seedCountOf(const CompareOptions& options, const Profile& profile)
{
    if (options.seeds.empty())
        return usualSeedCount(profile);
    const auto count = inField("--seeds", [&] { return parseCount(options.seeds); });
    if (count < 1 || count > mostSeeds)
        throw InputError("--seeds", "must be from 1 to " + grouped(mostSeeds));
    return static_cast<std::uint32_t>(count);
}

ExitCode compare(const CompareOptions& options)
{
    auto contenders = options.contenders;
    if (contenders.empty())
        contenders = {"current", "aws-adaptive", "learned"};
    if (contenders.size() == 1)
        contenders.insert(contenders.begin(), "current");
    if (contenders.size() > mostContenders)
        throw InputError("--with", fmt::format("takes at most {} contenders", mostContenders));
    const bool simulates = !std::ranges::all_of(contenders, namesRecording);
    const auto profile = simulates ? options.simulation.simulatedProfile() : Profile();
    const auto seed = options.simulation.seed();
    const auto seeds = seedCountOf(options, profile);

    // Every name is checked before any time is spent.
    std::vector<std::optional<Policy>> policies;
    policies.reserve(contenders.size());
    for (const auto& contender : contenders)
        policies.push_back(namesRecording(contender) ? std::nullopt
                                                     : std::optional(inField("--with", [&] {
                                                           return policyOf(contender, profile);
                                                       })));

    TerminalWatcher watcher(false);
    std::vector<Standing> standings;
    for (const auto& policy : policies) {
        const auto& name = contenders[standings.size()];
        if (!policy) {
            standings.push_back(standingOfRecording(name));
            continue;
        }
        auto contending = profile;
        contending.policy = *policy;
        standings.push_back({name, scoreOverSeeds(contending, seed, seeds, [&](double done) {
                                 return watcher((standings.size() + done) / policies.size());
                             })});
    }
    watcher.clear();
    if (watcher.interrupted())
        return ExitCode::Interrupted;

    if (options.json) {
        Json json{{"verdict", comparisonVerdict(standings)}, {"seed", seed}};
        for (const auto& standing : standings) {
            Json row{{"name", standing.name},
                     {"simulated", standing.simulated},
                     {"runs", standing.score[Measure::Finish].runs}};
            row.update(scoreJson(standing.score));
            json["contenders"].push_back(row);
        }
        fmt::print("{}\n", formatJson(json, 2));
        return ExitCode::Success;
    }
    if (simulates)
        fmt::print("Simulated against {}: mean and range of {} from {}.\n\n",
                   describeSimulatedLimit(profile), counted(seeds, "seed"), seed);
    for (auto& standing : standings) {
        if (standing.simulated != simulates)
            standing.name += standing.simulated ? " (simulated)" : " (live)";
    }
    fmt::print("{}\n{}\n", standingsTable(standings), printable(comparisonVerdict(standings)));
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
    command.add_flag("--json", options->json, "Print the result as JSON");
    command.footer(
        "Nothing is sent. Examples:\n"
        "  ratescope compare --limit fixed-window:limit=40,window=2s --calls 400 "
        "--concurrency 16 \\\n      --with default --with aws-adaptive+attempts=10 --with learned\n"
        "  ratescope compare --with monday.ratescope.db --with tuesday.ratescope.db");
    return [options] { return compare(*options); };
}

} // namespace ratescope
