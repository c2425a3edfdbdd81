#pragma once

#include "ui/charts/TimeChart.h"

namespace ratescope {

/// A lane for each call, with a mark for each attempt and a bar for each wait. A lost call
/// ends in a ring.
class AttemptsChart final : public TimeChart {
public:
    AttemptsChart(RunModel& model, TimeView& view, const QString& title = chartTitles::attempts);

    std::optional<QPointF> positionOf(const Attempt& attempt) const override;

protected:
    void fitValues() override;
    int paintMarks(QPainter& painter) const override;
    std::vector<LegendEntry> legend() const override;
    std::optional<Hit> hitAt(QPointF position) const override;
    QString emptyText() const override;

private:
    double markSize() const;
    void paintWaits(QPainter& painter) const;
    /// By outcome.
    std::array<bool, allOutcomes.size()> outcomesShown() const;
};

} // namespace ratescope
