#pragma once

#include "core/export/Template.h"
#include "core/results/RunInfo.h"
#include "core/tune/Tune.h"

namespace ratescope {

/// As runPage(), for the plan that takes the trial at `choice`: the answer, what the job asks of
/// each limit, the policies tried, and the settings to use.
std::string planReport(const RunInfo& info, const Tuning& tuning, std::size_t choice,
                       const TemplateSource& templates);

} // namespace ratescope
