#pragma once

#include "app/cli/Command.h"

#include <QStringList>

// The user's own program, as in `-- curl {url}/items`.

namespace ratescope {

/// Adds COMMAND to the help, and refuses one that has no -- before it.
void addTypedCommand(CLI::App& command, const std::string& help);

/// How many of the arguments are RateScope's own. The option parser must not see a COMMAND's.
int ownArgumentCount(const CLI::App& program, int argc, char** argv);

/// The words after --. Throws an InputError if there is a -- and nothing behind it.
QStringList typedCommand();

} // namespace ratescope
