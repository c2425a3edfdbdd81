#pragma once

#include "ui/charts/Legend.h"
#include "ui/charts/PlotMap.h"

namespace ratescope {

/// Something that a feature draws over a chart's marks. Its words go in the legend, where they
/// hide no mark. Hiding one of those entries hides it all.
class ChartOverlay {
public:
    virtual ~ChartOverlay() = default;

    /// Clipped to the plot. `until` is how far the run on show has come.
    virtual void paint(QPainter& painter, const PlotMap& map, Instant until) const = 0;
    virtual std::vector<LegendEntry> legend() const = 0;
};

} // namespace ratescope
