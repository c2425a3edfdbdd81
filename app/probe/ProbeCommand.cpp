#include "app/cli/ProfileOptions.h"
#include "app/cli/RunCommand.h"
#include "app/platform/Platform.h"
#include "app/probe/Consent.h"
#include "core/probe/Prober.h"
#include "core/probe/Report.h"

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

void printProbeResult(const ProbeResult& result, bool asJson)
{
    if (asJson)
        return fmt::print("{}\n", formatJson(jsonOf(result), 2));
    fmt::print("{}\n  {}\n", headlineOf(result), fmt::join(detailsOf(result), "\n  "));
    if (const auto limit = result.limit())
        fmt::print("To try policies against it:\n  ratescope simulate --limit {}\n",
                   formatLimiterSpec(*limit));
}

ExitCode probeAndReport(const ProfileOptions& options, const OutputOptions& outputs,
                        Profile profile)
{
    auto plan = options.plan(std::move(profile));
    plan.info.kind = RunKind::Probe;
    plan.details = outputs.record.empty() ? Details::OfFailedCalls : Details::All;
    const auto& budgets = plan.info.profile.probe;
    const ProbeConsent consent(plan);
    if (!outputs.quiet)
        fmt::print(stderr, "Probing {} within {}.\n", consent.target(), describeBudgets(budgets));
    if (!options.consents() && !consent.statements().empty())
        askAtTerminal(consent);

    // The probe tells of its progress in its own way.
    auto files = outputs;
    files.quiet = true;
    RunOutput output(files, plan.info, options.profilePath());
    consent.remember();

    QObject mainThread;
    auto prober = std::make_unique<Prober>(
        budgets, plan.info.profile.policy.timeout, Random(plan.info.seed),
        [&mainThread, quiet = outputs.quiet](const ProbeResult& known) {
            if (quiet || known.ending != ProbeEnding::Running)
                return;
            QMetaObject::invokeMethod(&mainThread, [line = describeProgress(known)] {
                fmt::print(stderr, "  {}\n", line);
            });
        });
    const auto& result = prober->result();
    LiveRun run(std::move(plan), std::move(prober));
    const auto ending = runToEnd(run, output);
    printProbeResult(result, outputs.json);
    output.close();
    if (ending == Ending::Interrupted)
        return ExitCode::Interrupted;
    return result.verdict == ProbeVerdict::Inconclusive ? ExitCode::Failed : ExitCode::Success;
}

} // namespace

Action defineProbe(CLI::App& command)
{
    struct Options {
        ProfileOptions profile;
        OutputOptions output;
    };
    const auto options = std::make_shared<Options>();
    options->profile.addTarget(command);
    options->profile.addShorthand(command, "--max-requests", "probe.max-requests", "2000");
    options->profile.addShorthand(command, "--max-refusals", "probe.max-refusals", "100");
    options->profile.addShorthand(command, "--max-rate", "probe.max-rate", "200/s");
    options->profile.addShorthand(command, "--max-time", "probe.max-time", "10m");
    options->profile.addRequestOptions(command);
    options->profile.addSettingOptions(command);
    options->profile.addApiOptions(command);
    options->output.addTo(command);
    command.footer(
        "A host other than this machine needs --yes the first time, and so does every probe with\n"
        "a method other than GET or HEAD. Exits with 1 if the result is inconclusive. Examples:\n"
        "  ratescope probe demo\n"
        "  ratescope probe http://localhost:8080/items --max-time 2m --json");

    return [options] {
        auto profile = options->profile.profile();
        if (options->profile.hasLimit() && !isDemoTarget(profile.request.url))
            throw InputError("--limit", "sets the demo API's limit, so it needs the target demo");
        return probeAndReport(options->profile, options->output, std::move(profile));
    };
}

} // namespace ratescope
