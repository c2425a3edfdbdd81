#pragma once

#include "core/export/RunSource.h"
#include "core/export/Template.h"
#include "core/sim/Comparison.h"

namespace ratescope {

struct ComparedRun {
    /// Its score may be over several seeds.
    Standing standing;
    /// One run of it, for the charts and the settings.
    RunSource run;
};

/// A run that stands for itself alone.
ComparedRun comparedAlone(std::string name, RunSource run);

/// As runPage(), for one to four runs: the verdict, their measures, charts on the same scales, and
/// where their settings differ.
std::string comparisonPage(std::span<const ComparedRun> runs, const TemplateSource& templates);

} // namespace ratescope
