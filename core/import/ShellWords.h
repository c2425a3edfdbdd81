#pragma once

#include "core/import/Scope.h"

namespace ratescope {

/// The words a shell would hand to a program. A shell variable becomes a {{variable}}, and so does
/// the output of a command, which is never run.
struct ShellCommand {
    std::vector<std::string> words;
    /// Standard input, if the command spells it out in a here-document.
    std::optional<std::string> input;
    /// The file that standard input comes from, if any.
    std::string inputFile;
    /// From ${NAME:-default}.
    Variables defaults;
    Notes notes;
};

// Each takes one command off the start of `text`, with whatever ends it. They throw InputError.

ShellCommand takeBashCommand(std::string_view& text);
ShellCommand takeCmdCommand(std::string_view& text);

/// Whether the command that starts with `line` is written for Windows' cmd.
bool isCmdSyntax(std::string_view line);

} // namespace ratescope
