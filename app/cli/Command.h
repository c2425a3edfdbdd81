#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

namespace CLI {
class App;
}

namespace ratescope {

enum class ExitCode : int {
    Success = 0,
    Failed = 1,
    BadUsage = 2,
    CouldNotRun = 3,
    Interrupted = 130
};

/// Runs a command whose options have been parsed. An InputError that it throws ends the program
/// with BadUsage, and any other exception with CouldNotRun.
using Action = std::function<ExitCode()>;

/// Each adds its options to `command`.
Action defineRun(CLI::App& command);
Action defineProbe(CLI::App& command);
Action defineSimulate(CLI::App& command);
Action defineCompare(CLI::App& command);
Action defineTune(CLI::App& command);
Action defineWatch(CLI::App& command);
Action defineAudit(CLI::App& command);
Action defineServe(CLI::App& command);
Action defineImport(CLI::App& command);
Action defineExport(CLI::App& command);

} // namespace ratescope
