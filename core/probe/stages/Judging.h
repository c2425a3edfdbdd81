#pragma once

#include "core/probe/stages/Expectation.h"

namespace ratescope {

/// Holds what a check sent against the limit expected. A check that was cut short never passes.
LimitCheck judge(const Expectation& expected, Trace trace, bool isWhole);

} // namespace ratescope
