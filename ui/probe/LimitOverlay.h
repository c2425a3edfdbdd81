#pragma once

#include "core/probe/ProbeResult.h"
#include "ui/charts/ChartOverlay.h"

namespace ratescope {

/// The fitted limit, drawn over the chart of attempts a second: its rate, and the room it had.
class LimitOverlay final : public ChartOverlay {
public:
    /// Draws nothing until a single rule is left.
    explicit LimitOverlay(const ProbeResult& result);

    void paint(QPainter& painter, const PlotMap& map, Instant until) const override;
    std::vector<LegendEntry> legend() const override;

private:
    std::vector<std::pair<Instant, double>> room_;
    double capacity_ = 1;
    double rate_ = 0;
    Range rates_;
};

} // namespace ratescope
