#pragma once

#include "core/attempts/RunEvent.h"
#include "core/export/report/Html.h"
#include "core/results/Looks.h"
#include "core/results/Viewport.h"

#include <map>
#include <set>

namespace ratescope {

/// A chart over a run's time. Marks that fall in one cell of a grid are drawn once, so its size is
/// bounded however many there are, and a rare mark is never left out. Series are numbered in the
/// order given, which is also the order they are drawn in.
class SvgChart {
public:
    struct Frame {
        Duration length;
        /// The largest value to show.
        double top = 1;
        std::string unit;
        int height = 170;
        /// About how many marks there will be.
        std::uint64_t marks = 0;
        /// A lane for each whole number from 1.
        bool isLanes = false;
        /// In place of a value axis: the names of strips that stand one below the other.
        std::vector<std::string> strips;
    };

    /// A series with no label stays out of the legend.
    SvgChart(Frame frame, std::vector<Look> series);

    void addMark(std::size_t series, Instant time, double value);
    /// A level stretch, such as a wait in its call's lane.
    void addSpan(std::size_t series, Instant from, Instant to, double value);
    void addBar(std::size_t series, Instant from, Instant to, double low, double high);
    /// A block in one of the frame's strips, between two shares of its height.
    void addBlock(std::size_t series, std::size_t strip, TimeRange time, double low, double high);
    /// A line that holds `value` from `time` on. Zero ends it.
    void addStep(std::size_t series, Instant time, double value);
    /// Draws a marker or a hold across the chart.
    void addEvent(const RunEvent& event, bool labelled);

    /// With a legend of the series that have anything in them.
    Html html(std::string_view description) const;

private:
    struct Layer {
        Look series;
        /// Rows and columns of the grid.
        std::vector<bool> cells;
        std::string path;
        /// By column of pixels.
        std::map<int, double> steps;
    };

    double xOf(Instant time) const;
    double yOf(double value) const;
    std::size_t cellAt(Instant time, double value) const;
    std::string pathOf(const Layer& layer) const;
    Html axes() const;
    double yInStrip(std::size_t strip, double share) const;
    Html stripTracks() const;

    Frame frame_;
    double valueStep_;
    int cell_;
    double pixelsPerTick_;
    double pixelsPerValue_;
    std::size_t columns_;
    std::vector<Layer> layers_;
    std::set<int> heldColumns_;
    std::map<int, std::string> markers_;
};

} // namespace ratescope
