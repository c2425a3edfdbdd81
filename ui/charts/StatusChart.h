#pragma once

#include "ui/charts/TimeChart.h"

namespace ratescope {

/// Attempts a second, stacked by status, with the policy's pace.
class StatusChart final : public TimeChart {
public:
    /// Values from 0 to 1 of the chart's height; a line steps from each to the next.
    using Steps = std::vector<std::pair<Instant, double>>;

    StatusChart(RunModel& model, TimeView& view, const QString& title = chartTitles::statuses);

    /// The time that one bar stands for.
    Duration slice() const { return slice_; }

protected:
    void fitValues() override;
    int paintMarks(QPainter& painter) const override;
    std::vector<LegendEntry> legend() const override;
    std::optional<Hit> hitAt(QPointF position) const override;
    std::optional<QPointF> positionOf(const Attempt& /*attempt*/) const override
    {
        return std::nullopt;
    }
    QString emptyText() const override;

private:
    struct Layer {
        StatusKey key;
        Look look;
        /// One for each slice in view.
        std::vector<std::size_t> counts;
    };

    void chooseSlices();
    /// A layer for each of the run's statuses that is shown.
    std::vector<Layer> layersOf(const RunStore& run) const;
    /// For each slice, the attempts in all the layers.
    std::vector<std::size_t> stacksOf(const std::vector<Layer>& layers) const;
    /// Returns how many bars it drew.
    int paintLayers(QPainter& painter, const std::vector<Layer>& layers) const;
    void tracePace(double top);
    void paintPace(QPainter& painter) const;
    double highestPace() const;
    TimeRange sliceAt(std::size_t index) const;

    Duration slice_ = 1s;
    Instant firstSlice_;
    std::size_t slices_ = 0;
    std::vector<Layer> layers_;
    /// The previous run's, as one layer or none.
    std::vector<Layer> ghostLayers_;
    Steps pace_;
};

} // namespace ratescope
