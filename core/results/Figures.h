#pragma once

#include "core/results/Summary.h"

namespace ratescope {

/// The numbers that sum a run up, in the order they are shown.
enum class FigureKind : std::uint8_t {
    Succeeded,
    Lost,
    Attempts,
    Throttled,
    Wait,
    Rate,
    Latency,
    Time
};
inline constexpr std::size_t figureCount = 8;

struct Figure {
    std::string caption;
    /// With its unit, or "–".
    std::string text;
    /// Nothing where the run has no such figure.
    std::optional<double> value;
    /// Something went wrong, and this counts it.
    bool isAlarming = false;
};

/// Once the run `isOver`, the calls that it left undone count as lost.
Figure figureOf(FigureKind kind, const Summary& summary, bool isOver = true);
/// What the figure means, in a sentence.
std::string_view helpFor(FigureKind kind);

enum class Trend : std::uint8_t { Same, Better, Worse, Unjudged };

/// How a figure of a finished run stands to that of an earlier run of the same job. To be quicker,
/// or to send less, by getting fewer calls done is no gain.
Trend trendOf(FigureKind kind, const Summary& earlier, const Summary& later);

} // namespace ratescope
