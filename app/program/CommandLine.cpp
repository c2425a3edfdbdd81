#include "app/program/CommandLine.h"

#include "app/cli/ProfileOptions.h"
#include "app/cli/TypedCommand.h"
#include "app/platform/Platform.h"
#include "app/platform/QtLog.h"
#include "app/platform/StandardStreams.h"
#include "app/program/Manual.h"
#include "app/program/OpenWindow.h"
#include "core/base/InputError.h"
#include "core/base/Nearest.h"
#include "core/base/Text.h"
#include "core/settings/Setting.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdlib>
#include <memory>

namespace ratescope {
namespace {

/// A command that only prints what `compose` makes of the whole program.
template <std::string (*compose)(const CLI::App&)>
Action definePrinting(CLI::App& command)
{
    return [&command] {
        fmt::print("{}", compose(*command.get_parent()));
        return ExitCode::Success;
    };
}

std::string settingsPage(const CLI::App& /*program*/)
{
    return settingsReference();
}

struct Command {
    const char* name;
    const char* summary;
    Action (*define)(CLI::App&);
};

constexpr std::array commands{
    Command{"run", "Make calls under a retry policy and report what happened", defineRun},
    Command{"probe", "Find an API's limits, or check them", defineProbe},
    Command{"simulate", "Try a policy against a model of a limit, sending nothing", defineSimulate},
    Command{"compare", "Simulate several policies side by side", defineCompare},
    Command{"tune", "Plan a job: how long it takes, and under which policy", defineTune},
    Command{"watch", "Chart your own program's retries, or pace it, through a local address",
            defineWatch},
    Command{"audit", "Name your own program's retry policy and its faults", defineAudit},
    Command{"serve", "Run the demo API on loopback", defineServe},
    Command{"import", "Make profiles from curl commands, .http files, HAR, Postman or OpenAPI",
            defineImport},
    Command{"export", "Write a report, the attempts, or the policy as code", defineExport},
    Command{"settings", "List every key for --set and for profiles", definePrinting<settingsPage>},
    Command{"completion", "Print the completion script for bash", definePrinting<bashCompletion>},
    Command{"man", "Print the manual page", definePrinting<manualPage>},
};

ExitCode fail(std::string_view message, ExitCode code)
{
    const auto oneLine = fmt::format("{}", fmt::join(split(message, "\n"), " "));
    fmt::print(stderr, "ratescope: {}\n", printable(oneLine));
    return code;
}

/// On closing, Qt waits for its pools' threads, even for one that it could not start.
struct CloseUnlessStuck {
    void operator()(QCoreApplication* application) const
    {
        if (failedThreadStarts() == 0)
            delete application;
    }
};

/// A mistyped subcommand would otherwise be taken for a file.
void checkFileToOpen(const std::string& file)
{
    if (file.empty() || QFileInfo::exists(QString::fromStdString(file)))
        return;
    if (file.find("://") != std::string::npos)
        throw InputError(
            "a URL needs a subcommand, as in `ratescope run URL` or `ratescope probe URL`");
    std::vector<std::string_view> known;
    std::ranges::transform(commands, std::back_inserter(known), &Command::name);
    throw InputError(file, "is neither a file nor a subcommand" + didYouMean(file, known));
}

/// Quotes no more than an option's name: a value, or a header that lost its quotes, may hold a
/// credential.
std::string complaintAbout(const std::vector<std::string>& strayWords)
{
    if (strayWords.empty() || !strayWords.front().starts_with('-'))
        return "too many arguments; put quotes around a value with spaces, and see --help";
    const auto& word = strayWords.front();
    return word.substr(0, word.starts_with("--") ? word.find('=') : 2) +
           " is not an option here; see --help";
}

ExitCode dispatch(int& argc, char** argv)
{
    CLI::App program("RateScope tests how an HTTP API limits its callers, and how retries "
                     "fare.\nWith no subcommand it opens the window.",
                     "ratescope");
    program.set_version_flag("--version", "RateScope " RATESCOPE_VERSION);
    program.require_subcommand(0, 1);
    std::string file;
    std::vector<std::string> variables;
    program.add_option("FILE", file, "A profile or a recording to open in the window")
        ->type_name("");
    addRepeatable(program, "--var", variables, "NAME=VALUE",
                  "The value of {{NAME}} in that profile");
    std::vector<std::pair<CLI::App*, Action>> actions;
    for (const auto& command : commands) {
        auto* subcommand = program.add_subcommand(command.name, command.summary);
        actions.emplace_back(subcommand, command.define(*subcommand));
    }
    program.footer("Exit codes: 0 success, 1 a call failed or a check was missed, 2 bad usage, bad "
                   "file or\nmissing consent, 3 could not run, 130 interrupted.");

    try {
        program.parse(ownArgumentCount(program, argc, argv), argv);
    } catch (const CLI::ExtrasError&) {
        checkFileToOpen(file);
        return fail(complaintAbout(program.remaining(true)), ExitCode::BadUsage);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? ExitCode::Success : ExitCode::BadUsage;
    }

    checkFileToOpen(file);
    for (const auto& [subcommand, action] : actions) {
        if (subcommand->parsed()) {
            if (!variables.empty() || !file.empty())
                throw InputError(file.empty() ? "--var" : file, "goes after the subcommand");
            const std::unique_ptr<QCoreApplication, CloseUnlessStuck> application(
                new QCoreApplication(argc, argv));
            return action();
        }
    }
    openWindow(argc, argv, file, parseVariableOptions(variables));
    return ExitCode::Success;
}

ExitCode dispatchAndReport(int& argc, char** argv)
{
    constexpr auto outputLost = "standard output cannot be written: it is full or closed";
    try {
        const auto code = dispatch(argc, argv);
        return flushStandardOutput() ? code : fail(outputLost, ExitCode::CouldNotRun);
    } catch (const InputError& error) {
        return fail(error.what(), ExitCode::BadUsage);
    } catch (const std::exception& error) {
        return fail(flushStandardOutput() ? error.what() : outputLost, ExitCode::CouldNotRun);
    }
}

} // namespace

int runCommandLine(int argc, char** argv)
{
    prepareStandardStreams();
    watchQtLog();
    prepareProcess();
    const auto code = static_cast<int>(dispatchAndReport(argc, argv));
    if (failedThreadStarts() > 0)
        std::_Exit(code);
    return code;
}

} // namespace ratescope
