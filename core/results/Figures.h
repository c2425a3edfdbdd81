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
/// That of an earlier run, as the same quantity that the later one shows.
Figure earlierFigureOf(FigureKind kind, const Summary& earlier, const Summary& later);
/// What the figure means, in a sentence.
std::string_view helpFor(FigureKind kind);

/// The figures of a run that was stopped tell when that was, and not how its policy does.
bool areComparable(const Summary& earlier, const Summary& later);

enum class Trend : std::uint8_t { Same, Better, Worse, Unjudged };

/// How a figure of a finished run stands to that of a comparable earlier run of the same job. To be
/// quicker, or to send less, by getting fewer calls done is no gain.
Trend trendOf(FigureKind kind, const Summary& earlier, const Summary& later);

} // namespace ratescope
