#pragma once

#include "app/cli/RunOutput.h"
#include "app/run/LiveRun.h"

namespace ratescope {

enum class Ending : std::uint8_t { Finished, Interrupted };

/// Starts the run, feeds `output`, and returns when it has ended. Ctrl-C stops it cleanly.
/// Throws SystemError if it could not go on.
Ending runToEnd(LiveRun& run, RunOutput& output);

} // namespace ratescope
