#pragma once

#include "ui/charts/TimeChart.h"

namespace ratescope {

/// A thin lane for each limit, with the room left under it from empty to full.
class RoomChart final : public TimeChart {
public:
    RoomChart(RunModel& model, TimeView& view, const QString& title = chartTitles::room);

    /// A lane besides the run's own, such as that of a fitted limit.
    void setExtraLane(std::optional<RoomLane> lane);
    /// During a replay those of the whole run, so that none appears half-way.
    std::vector<const RoomLane*> lanes() const;
    /// The heights between which its lanes stay thin and their names readable.
    std::pair<int, int> heightRange() const;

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
    /// The first lanes, as many as fit.
    std::vector<const RoomLane*> lanesShown() const;
    QRectF trackOf(std::size_t lane, std::size_t count) const;
    void paintLane(QPainter& painter, const RoomLane& lane, const QRectF& track) const;
    void paintLabels(QPainter& painter, const RoomLane& lane, const QRectF& track) const;

    std::optional<RoomLane> extra_;
};

} // namespace ratescope
