#include "core/results/Figures.h"

#include "core/base/Units.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Two runs of one policy differ by about this much, so less is no change.
constexpr double chanceDifference = 0.05;

Figure countFigure(std::string caption, std::uint64_t count)
{
    return {std::move(caption), grouped(count), static_cast<double>(count)};
}

Figure timeFigure(std::string caption, std::optional<Duration> time)
{
    if (!time)
        return {std::move(caption), "–"};
    return {std::move(caption), describeDuration(*time), toSeconds(*time)};
}

Figure lostFigure(const Summary& summary, bool isOver)
{
    const auto& progress = summary.progress;
    if (summary.totals.isOfProbe())
        return countFigure("Refused", summary.totals.count(Outcome::Throttled));
    const auto lost = progress.failed + (isOver ? progress.unfinished() : 0);
    auto figure = countFigure(lost > progress.failed ? "Not done" : "Lost", lost);
    figure.isAlarming = progress.cutShort == Reason::Stopped ? progress.failed > 0 : lost > 0;
    return figure;
}

/// The rate at which calls started where there is a `shortfall` to show, or else that of successes.
Figure rateFigure(const Summary& summary, std::optional<StartRates> shortfall)
{
    const auto& progress = summary.progress;
    auto caption = shortfall ? "Rate (asked " + describeRate(shortfall->asked) + ")" : "Throughput";
    const double span = shortfall ? toSeconds(progress.lastStart) : toSeconds(summary.elapsed);
    if (progress.calls() < 2 || span <= 0)
        return {std::move(caption), "–"};
    const Rate rate{static_cast<double>(shortfall ? progress.started - 1 : progress.succeeded) /
                    span};
    return {std::move(caption), describeRate(rate), rate.perSecond};
}

} // namespace

Figure figureOf(FigureKind kind, const Summary& summary, bool isOver)
{
    const auto& totals = summary.totals;
    const auto& progress = summary.progress;
    switch (kind) {
    case FigureKind::Succeeded:
        return {totals.isOfProbe() ? "Accepted" : "Succeeded",
                grouped(progress.succeeded) + " / " + grouped(progress.calls()),
                static_cast<double>(progress.succeeded)};
    case FigureKind::Lost: return lostFigure(summary, isOver);
    case FigureKind::Attempts: return countFigure("Attempts", totals.attempts);
    case FigureKind::Throttled:
        return {"Throttled", describeShare(totals.throttledShare()), totals.throttledShare()};
    case FigureKind::Wait:
        return timeFigure("Retry wait",
                          totals.isOfProbe() ? std::nullopt : std::optional(totals.waitPerCall()));
    case FigureKind::Rate: return rateFigure(summary, rateShortfall(progress));
    case FigureKind::Latency:
        return timeFigure("Latency p95", totals.latency.count() > 0
                                             ? std::optional(totals.latency.percentile(0.95))
                                             : std::nullopt);
    case FigureKind::Time: break;
    }
    auto figure = timeFigure("Time", summary.elapsed);
    // A running clock keeps its digits.
    if (summary.elapsed >= 1s && summary.elapsed < 2min)
        figure.text = fmt::format("{:.1f} s", toSeconds(summary.elapsed));
    return figure;
}

Figure earlierFigureOf(FigureKind kind, const Summary& earlier, const Summary& later)
{
    return kind == FigureKind::Rate ? rateFigure(earlier, rateShortfall(later.progress))
                                    : figureOf(kind, earlier);
}

std::string_view helpFor(FigureKind kind)
{
    constexpr auto help = names(
        "Calls that succeeded, of all calls",
        "Calls that failed and, once the run is over, those left unfinished. In a probe, the "
        "requests that the limit refused",
        "Requests on the wire, retries included", "The share of attempts that a limit refused",
        "How long a call waited between its attempts, on average. Pacing holds a call before "
        "it is sent, which is not counted here",
        "Calls that succeeded, a second; or the rate at which calls started, where that fell "
        "short of the rate asked for",
        "95% of responses took at most this long",
        "Since the run began. Above it, for a long run, about how much is left");
    static_assert(help.size() == figureCount);
    return help[static_cast<std::size_t>(kind)];
}

bool areComparable(const Summary& earlier, const Summary& later)
{
    return earlier.progress.cutShort != Reason::Stopped &&
           later.progress.cutShort != Reason::Stopped;
}

Trend trendOf(FigureKind kind, const Summary& earlier, const Summary& later)
{
    const auto before = earlierFigureOf(kind, earlier, later);
    const auto after = figureOf(kind, later);
    if (before.text == after.text)
        return Trend::Same;
    if (!before.value || !after.value)
        return Trend::Unjudged;

    const bool moreIsBetter = kind == FigureKind::Succeeded || kind == FigureKind::Rate;
    const bool improved = (*after.value > *before.value) == moreIsBetter;
    const auto& ahead = improved ? later : earlier;
    const auto& behind = improved ? earlier : later;
    const bool countsCalls = kind == FigureKind::Succeeded || kind == FigureKind::Lost;
    if (!countsCalls && (ahead.progress.succeeded < behind.progress.succeeded ||
                         std::abs(*after.value - *before.value) < chanceDifference * *before.value))
        return Trend::Unjudged;
    return improved ? Trend::Better : Trend::Worse;
}

} // namespace ratescope
