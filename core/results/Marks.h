#pragma once

#include "core/attempts/Attempt.h"
#include "core/results/Looks.h"

// Where an attempt stands on the charts, in the window and in reports alike.

namespace ratescope {

struct Mark {
    Instant time;
    std::uint64_t value = 0;
    /// Marks of different series never hide each other, so a lone failure is always found.
    std::uint8_t series = 0;
};

/// The call failed, or the run's budget left no room for it. One that the user stopped is not lost.
constexpr bool losesCall(Reason reason)
{
    return failsCall(reason) || isRunBudget(reason);
}

/// By call. There is a series for each outcome, and then another for each that loses its call.
inline std::optional<Mark> placeAttempt(const Attempt& attempt)
{
    return Mark{attempt.sent, attempt.call,
                static_cast<std::uint8_t>(static_cast<std::size_t>(attempt.outcome) +
                                          (losesCall(attempt.reason) ? allOutcomes.size() : 0))};
}

constexpr Outcome outcomeAt(const Mark& attempt)
{
    return allOutcomes[attempt.series % allOutcomes.size()];
}

constexpr bool isLoss(const Mark& attempt)
{
    return attempt.series >= allOutcomes.size();
}

/// By length in microseconds, in a WaitSeries.
inline Mark waitMark(const Attempt& attempt, Duration length, WaitSeries series)
{
    return {attempt.ended(), static_cast<std::uint64_t>(length.count()),
            static_cast<std::uint8_t>(series)};
}

inline std::optional<Mark> placeWait(const Attempt& attempt)
{
    if (!attempt.wait)
        return std::nullopt;
    return waitMark(attempt, *attempt.wait,
                    attempt.reason == Reason::Hint ? WaitSeries::Hint : WaitSeries::Backoff);
}

/// A hint that did not set the wait.
inline std::optional<Mark> placeHint(const Attempt& attempt)
{
    if (!attempt.wait || !attempt.hint || attempt.reason == Reason::Hint)
        return std::nullopt;
    return waitMark(attempt, *attempt.hint, WaitSeries::HintPassedOver);
}

/// How high the chart of waits must reach. A hint that was ignored shows how far short the wait
/// fell, within reason.
inline Duration waitToShow(const Attempt& attempt)
{
    const auto wait = attempt.wait.orZero();
    return std::max(wait, std::min(attempt.hint.orZero(), 10 * std::min(wait, forever / 10)));
}

} // namespace ratescope
