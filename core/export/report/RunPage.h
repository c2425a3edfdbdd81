#pragma once

#include "core/export/RunSource.h"
#include "core/export/Template.h"

namespace ratescope {

/// One HTML file that needs no script and no network: the conclusion, the limits and the
/// recommendation, then charts, findings, the policy, and how to repeat the run. Its size is
/// bounded, whatever the number of attempts.
std::string runPage(const RunSource& source, const TemplateSource& templates);

} // namespace ratescope
