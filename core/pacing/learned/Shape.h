#pragma once

#include "core/algorithms/LimiterSpec.h"
#include "core/pacing/learned/LockOut.h"
#include "core/pacing/learned/Measure.h"

#include <vector>

namespace ratescope {
class Random;
}

namespace ratescope::learned {

/// A limit with everything settled but its capacity. It stands for a small cell of similar ones.
struct Shape {
    LimiterSpec spec;
    Measure measure;
    Penalty penalty = Penalty::None;
    /// When one of its windows or steps begins, if they follow the server's clock.
    Instant boundary;
    /// How likely the cell is before any evidence.
    double mass = 0;
    /// The cell's size: as a share of the rate or window, and as a share of the period.
    double scaleWidth = 0;
    double phaseWidth = 0;

    /// The time between two boundaries.
    Duration period() const { return spec.step.value_or(spec.window); }
    /// Equal for shapes that differ only in their numbers.
    auto family() const
    {
        return std::tuple(measure, penalty, spec.algorithm, spec.alignment, spec.countsRefusals,
                          spec.step.has_value());
    }
    bool canSplit() const;
};

/// What makes some shapes likelier than others before the responses are weighed.
struct Clues {
    Measure measure;
    /// The share of all limits that are taken to count in that measure.
    double share = 1;
    /// What was accepted before the first refusal, in the measure and in calls.
    double burst = 1;
    double burstCalls = 1;
    Instant start;
    /// The longest that the server has refused, or said that it would.
    Duration longestShut{};
    /// There have been enough stops for two limits to show.
    bool mayBeChained = false;
    /// As advertised.
    std::optional<double> limit;
    std::optional<Duration> window;
};

/// Cells that cover every limiter core can model. Round windows get most of the mass.
std::vector<Shape> allShapes(const Clues& clues, Random& random);
/// Smaller cells that share this one's mass. The first has the same numbers.
std::vector<Shape> splitShape(const Shape& shape, Random& random);

} // namespace ratescope::learned
