#include "app/cli/TypedCommand.h"

#include "core/base/InputError.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>

namespace ratescope {

void addTypedCommand(CLI::App& command, const std::string& help)
{
    command
        .add_option_function<std::vector<std::string>>(
            "COMMAND",
            [](const auto& /*words*/) {
                throw InputError("too many arguments; a command to run goes after --");
            },
            help)
        ->type_name("");
}

int ownArgumentCount(const CLI::App& program, int argc, char** argv)
{
    const auto takesCommand = [&](const CLI::App* command) {
        return command->check_name(argv[1]) && command->get_option_no_throw("COMMAND");
    };
    if (argc < 2 || program.get_subcommands(takesCommand).empty())
        return argc;
    return static_cast<int>(std::find(argv, argv + argc, std::string_view("--")) - argv);
}

QStringList typedCommand()
{
    const auto arguments = QCoreApplication::arguments();
    const auto dashes = arguments.indexOf("--");
    if (dashes == arguments.size() - 1)
        throw InputError("there is no command after --");
    return dashes < 0 ? QStringList() : arguments.mid(dashes + 1);
}

} // namespace ratescope
