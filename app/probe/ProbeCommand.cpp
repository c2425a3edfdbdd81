#include "app/cli/Command.h"

namespace ratescope {

Action defineProbe(CLI::App& /*command*/)
{
    return []() -> ExitCode { throw std::runtime_error("this command is not built yet"); };
}

} // namespace ratescope
