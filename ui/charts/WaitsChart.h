#pragma once

#include "ui/charts/TimeChart.h"

namespace ratescope {

/// Each wait by when it began and how long it was, with hints and back-off told apart.
class WaitsChart final : public TimeChart {
public:
    WaitsChart(RunModel& model, TimeView& view, const QString& title = chartTitles::waits);

    std::optional<QPointF> positionOf(const Attempt& attempt) const override;

protected:
    void fitValues() override;
    int paintMarks(QPainter& painter) const override;
    std::vector<LegendEntry> legend() const override;
    std::optional<Hit> hitAt(QPointF position) const override;
    QString emptyText() const override;

private:
    /// Of the series that are shown, `spacing` marks apart.
    void forEachMark(const RunStore& run, const QRectF& region, double spacing,
                     const std::function<void(Row, std::uint8_t series, QPointF)>& visit) const;
};

} // namespace ratescope
