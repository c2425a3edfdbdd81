#pragma once

#include "core/export/RunSource.h"
#include "core/export/Template.h"

namespace ratescope {

/// As runPage(), for a probe. A recording holds the evidence and not the answer, so the limit is
/// fitted again.
std::string probePage(const RunSource& run, const TemplateSource& templates);

} // namespace ratescope
