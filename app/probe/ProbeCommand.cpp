#include "app/cli/ProfileOptions.h"
#include "app/cli/RunCommand.h"
#include "app/cli/RunReport.h"
#include "app/platform/Platform.h"
#include "app/probe/Consent.h"
#include "app/probe/ProbeRun.h"
#include "app/storage/Destination.h"
#include "app/storage/Files.h"
#include "app/storage/RecordingFile.h"
#include "core/limits/LimitText.h"
#include "core/probe/Answer.h"
#include "core/probe/Report.h"
#include "core/profile/Requests.h"
#include "core/provenance/Keeping.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <iostream>

namespace ratescope {
namespace {

void askAtTerminal(const ProbeConsent& consent)
{
    if (!isTerminal(stdin) || !isTerminal(stderr)) {
        throw InputError(fmt::format("nothing was sent. Add --yes to confirm:\n  {}",
                                     fmt::join(consent.statements(), "\n  ")));
    }
    fmt::print(stderr, "{}\nType yes to confirm: ", fmt::join(consent.statements(), "\n"));
    std::string answer;
    std::getline(std::cin, answer);
    if (keyword(answer) != "yes" && keyword(answer) != "y")
        throw InputError("nothing was sent, for lack of consent");
}

struct ProbeOptions {
    ProfileOptions profile;
    OutputOptions output;
    std::vector<std::string> expected;
    bool save = false;
};

void printProbeResult(const ProbeResult& result, bool asJson)
{
    if (asJson)
        return fmt::print("{}\n", formatJson(jsonOf(result), 2));
    fmt::print("{}\n  {}\n", headlineOf(result), fmt::join(detailsOf(result), "\n  "));
    std::map<std::string, double> costs;
    for (const auto& found : limitsIn(result))
        costs[found.limit.unit] = found.costPerCall;
    costs.erase("");
    const auto suggest = [&](std::string_view purpose, const Limits& limits) {
        std::string options;
        for (const auto& limit : limits)
            options += " --limit " + formatLimit(limit);
        for (const auto& [unit, cost] : costs)
            options += fmt::format(" --cost {}={:.0f}", unit, cost);
        fmt::print("{}:\n  ratescope simulate{}\n", purpose, options);
    };
    if (const auto models = modelsOf(result); !models.empty())
        return suggest("To try policies against it", models);
    for (const auto& adoptable : adoptablesOf(result))
        suggest("To go by \"" + adoptable.title + '"', adoptable.limits);
}

std::vector<CheckResult> checksOf(const ProbeResult& result)
{
    std::vector<CheckResult> checks(result.checks.size());
    std::ranges::transform(result.checks, checks.begin(), [](const LimitCheck& check) {
        return CheckResult{formatLimit(check.expected), check.passed(), describeCheck(check)};
    });
    return checks;
}

Profile rewritableProfile(const QString& path)
{
    if (path.isEmpty() || RecordingFile::isRecording(path))
        throw InputError("needs a profile as the target");
    auto profile = readProfile(path);
    Secrets held;
    protectSecrets(profile, held);
    if (!held.empty())
        throw InputError(
            "would drop the credential that the profile holds; write it as a {{variable}} first");
    return profile;
}

/// Prints each line once, however often the probe says the same.
Prober::Listener progressPrinter(QObject& mainThread)
{
    return [&mainThread, shown = std::optional<ProbeStage>()](const ProbeResult& known) mutable {
        const bool isNews =
            std::exchange(shown, known.stage) != known.stage || known.stage == ProbeStage::Search;
        if (known.ending == ProbeEnding::Running && isNews)
            QMetaObject::invokeMethod(&mainThread, [line = describeProgress(known)] {
                fmt::print(stderr, "  {}\n", line);
            });
    };
}

ExitCode probeAndReport(const ProbeOptions& options, Profile profile, const Limits& expected)
{
    const auto& outputs = options.output;
    const auto path = options.profile.profilePath();
    QObject mainThread;
    const auto job = requestsInJob(profile.requests);
    // Empty where the whole job is probed.
    const auto request =
        profile.requests.size() > 1 && job.size() == 1 ? profile.requests[job.front()].name : "";
    auto plan = options.profile.plan(std::move(profile),
                                     {.kind = RunKind::Probe, .details = outputs.detailsNeeded()});
    auto prober = makeProber(plan, expected, outputs.quiet ? nullptr : progressPrinter(mainThread));
    const ProbeConsent consent(plan);
    if (const auto& budgets = plan.info.profile.probe; !outputs.quiet)
        fmt::print(stderr, "Probing {} within {}.\nIt may spend {}.\n", consent.target(),
                   describeBudgets(budgets), describeCostBudget(budgets));
    if (!options.profile.consents() && !consent.statements().empty())
        askAtTerminal(consent);

    // The probe tells of its progress in its own way.
    auto files = outputs;
    files.quiet = true;
    RunOutput output(files, plan.info, path);
    consent.remember();

    const auto& result = prober->result();
    LiveRun run(std::move(plan), std::move(prober));
    const auto ending = runToEnd(run, output);
    printProbeResult(result, outputs.json);
    if (!request.empty())
        fmt::print(outputs.json ? stderr : stdout,
                   "This is about the request {} alone. The profile's others were not measured.\n",
                   request);
    if (!outputs.junit.empty())
        writeFile(
            QString::fromStdString(outputs.junit),
            junitReport(run.plan().info.profile.name, output.summary().elapsed, checksOf(result)));
    output.close();
    if (options.save) {
        // Into the file as it stands now, without this command's options.
        auto saved = rewritableProfile(path);
        if (keepFindings(saved, result, run.plan().provenance, request))
            saveProfile(saved, path, path);
    }
    if (ending == Ending::Interrupted)
        return ExitCode::Interrupted;
    const bool succeeded = expected.empty()
                               ? result.verdict != ProbeVerdict::Inconclusive
                               : std::ranges::all_of(result.checks, &LimitCheck::passed);
    return succeeded ? ExitCode::Success : ExitCode::Failed;
}

Limits expectedLimits(const ProbeOptions& options)
{
    if (options.expected.empty() && !options.output.junit.empty())
        throw InputError("--junit", "needs a limit to check, as in --expect 100/min");
    if (options.expected.empty())
        return {};
    if (options.save)
        throw InputError("--save", "cannot go with --expect, which finds no limit to keep");
    return inField("--expect", [&] {
        return parseLimits(fmt::format("{}", fmt::join(options.expected, ";")));
    });
}

} // namespace

Action defineProbe(CLI::App& command)
{
    const auto options = std::make_shared<ProbeOptions>();
    options->profile.addTarget(command);
    options->profile.addShorthand(command, "--max-requests", "probe.max-requests", "2000");
    options->profile.addShorthand(command, "--max-refusals", "probe.max-refusals", "100");
    options->profile.addShorthand(command, "--max-rate", "probe.max-rate", "200/s");
    options->profile.addShorthand(command, "--max-time", "probe.max-time", "10m");
    options->profile.addShorthand(command, "--max-cost", "probe.max-cost", "tokens=90000");
    options->profile.addShorthand(command, "--horizon", "probe.horizon", "65s");
    options->profile.addRequestOptions(command);
    options->profile.addSettingOptions(command);
    options->profile.addApiOptions(command);
    options->output.addTo(command);
    command.add_flag("--save", options->save,
                     "Keep the limits found in the target profile, for simulate and tune");
    addRepeatable(command, "--expect", options->expected, "SPEC",
                  "Check that the API has this limit, in place of a search");
    options->output.addJunitTo(command);
    command.footer(
        "A host other than this machine needs --yes the first time, and so does every probe with\n"
        "a method other than GET or HEAD. Exits with 1 if the result is inconclusive, or if a "
        "limit\n"
        "is not as expected. Examples:\n"
        "  ratescope probe demo\n"
        "  ratescope probe http://localhost:8080/items --max-time 2m --json\n"
        "  ratescope probe http://localhost:8080/items --expect 100/min --junit limits.xml");

    return [options] {
        auto profile = options->profile.profile();
        if (options->profile.hasLimit() && !isDemoJob(profile.requests))
            throw InputError("--limit", "sets the demo API's limit, so it needs the target demo");
        if (options->save)
            inField("--save", [&] { return rewritableProfile(options->profile.profilePath()); });
        options->profile.refuseChecks();
        return probeAndReport(*options, std::move(profile), expectedLimits(*options));
    };
}

} // namespace ratescope
