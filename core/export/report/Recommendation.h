#pragma once

#include "core/limits/Limit.h"
#include "core/results/RunInfo.h"
#include "core/results/Summary.h"

namespace ratescope {

/// What to do after a run, in a sentence or two.
std::string recommendationAfter(const RunInfo& info, const Summary& summary);

/// What to do with the limits that a probe found, which may be none.
std::string recommendationFor(const Limits& found);

} // namespace ratescope
