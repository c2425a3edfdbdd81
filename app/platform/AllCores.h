#pragma once

#include "core/sim/Tasks.h"

namespace ratescope {

/// A TaskRunner. It throws what a task threw.
bool runOnAllCores(std::size_t count, const Task& task, const WorkWatcher& watcher);

} // namespace ratescope
