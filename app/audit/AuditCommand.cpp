#include "app/audit/AuditOutput.h"
#include "app/audit/AuditRun.h"
#include "app/cli/RunReport.h"
#include "app/cli/TypedCommand.h"
#include "app/platform/Platform.h"
#include "app/storage/Destination.h"
#include "app/storage/Files.h"
#include "core/audit/Auditor.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace ratescope {
namespace {

struct AuditOptions {
    std::string maxTime = formatDuration(usualAuditTime);
    std::string junit;
    std::string save;
    bool json = false;
};

Duration timeLimitOf(const std::string& typed)
{
    const auto limit = parseDuration(typed);
    if (limit < shortestAuditTime || limit > longestAuditTime)
        throw InputError(fmt::format("must be from {} to {}", formatDuration(shortestAuditTime),
                                     formatDuration(longestAuditTime)));
    return limit;
}

/// Before anything is run. A word of the command may name a file, such as its script.
void checkOutputs(const QString& junit, const QString& save, const QStringList& command)
{
    if (!junit.isEmpty())
        inField("--junit", [&] { checkDestination(junit, FileKind::Other, command); });
    if (save.isEmpty())
        return;
    inField("--save", [&] {
        checkDestination(save, FileKind::Profile, command);
        if (!junit.isEmpty() && isSameFile(save, junit))
            throw InputError("names the same file as --junit");
        if (kindOfFile(save) == FileKind::Profile)
            readProfile(save);
    });
}

ExitCode exitCodeFor(AuditVerdict verdict)
{
    if (verdict == AuditVerdict::Harmless)
        return ExitCode::Success;
    return verdict == AuditVerdict::Harmful ? ExitCode::Failed : ExitCode::CouldNotRun;
}

ExitCode auditTypedCommand(const AuditOptions& options)
{
    const UserCommand::Setup command{.words = typedCommand()};
    if (command.words.isEmpty())
        throw InputError("give the program to audit after --, as in "
                         "`ratescope audit -- curl --retry 3 {url}`");
    UserCommand::check(command);
    const auto limit = inField("--max-time", [&] { return timeLimitOf(options.maxTime); });
    const auto junit = QString::fromStdString(options.junit);
    const auto save = QString::fromStdString(options.save);
    checkOutputs(junit, save, command.words);

    if (isTerminal(stderr))
        fmt::print(stderr, "Running it against each scripted answer, for at most {}.\n\n",
                   describeDuration(limit));
    bool interrupted = false;
    QObject context;
    onInterrupt(&context, [&interrupted] { interrupted = true; });
    const auto outcome =
        runAudit(command, limit, [&interrupted](const Trials&, Duration) { return !interrupted; });
    if (!outcome)
        return ExitCode::Interrupted;

    const auto& [audit, elapsed, output] = *outcome;
    if (!output.empty())
        fmt::print(stderr, "In a run that sent no request, the program printed:\n{}\n\n", output);
    fmt::print(junit == "-" || save == "-" ? stderr : stdout, "{}",
               options.json ? auditJson(audit, elapsed) : auditText(audit));
    if (!junit.isEmpty())
        writeFile(junit, junitReport("audit", elapsed, auditChecks(audit)));
    if (!save.isEmpty() && audit.policy) {
        if (kindOfFile(save) == FileKind::Profile)
            fmt::print(stderr, "The client's policy replaces the one in {}.\n",
                       printable(options.save));
        saveAuditedPolicy(*audit.policy, save);
        if (audit.wasCutShort)
            fmt::print(stderr,
                       "The profile has the {} that were seen. The program may make more.\n",
                       counted(audit.attempts, "attempt"));
    } else if (!save.isEmpty()) {
        fmt::print(stderr, "No profile was saved, since not every case was seen.\n");
    }
    return exitCodeFor(audit.verdict);
}

} // namespace

Action defineAudit(CLI::App& command)
{
    const auto options = std::make_shared<AuditOptions>();
    addTypedCommand(command, "After --: a program that makes one call to {url} or RATESCOPE_URL");
    command.add_flag("--json", options->json, "Print the result as JSON");
    command.add_option("--junit", options->junit, "Write the harmful faults as JUnit XML")
        ->type_name("FILE");
    command.add_option("--save", options->save, "Write the client's policy to a profile")
        ->type_name("PROFILE");
    command.add_option("--max-time", options->maxTime, "The longest that the audit may last")
        ->type_name(options->maxTime);
    command.footer(
        "It runs the program many times, side by side, against scripted failures on loopback.\n"
        "Exits with 1 for a fault that does harm, and 3 if it saw too little to judge. Examples:\n"
        "  ratescope audit -- curl --retry 3 {url}/items\n"
        "  ratescope audit --save ours.ratescope.json -- python3 one_call.py");
    return [options] { return auditTypedCommand(*options); };
}

} // namespace ratescope
