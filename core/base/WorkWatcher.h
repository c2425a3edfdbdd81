#pragma once

#include <functional>

namespace ratescope {

/// Told the share of the work that is done. False asks for the work to stop.
using WorkWatcher = std::function<bool(double done)>;

} // namespace ratescope
