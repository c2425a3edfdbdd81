#include "core/results/Patterns.h"

#include "core/base/Units.h"

#include <fmt/format.h>

#include <utility>

namespace ratescope {
namespace {

/// Longer than the windows of the usual burst limits, which shut and open all the time.
constexpr Duration longRefusal = 5s;
constexpr std::uint64_t fewestOfLongRefusal = 5;
constexpr Duration shortestOutage = 1s;
constexpr std::uint64_t fewestOfOutage = 10;
/// An outage is a streak that errors which fall at random would make less often than this.
constexpr double outageByChance = 0.001;

constexpr std::uint64_t smallestWave = 10;
/// A wave's calls are put off within this part of their wait, after a lull as long.
constexpr int waveParts = 4;

} // namespace

void Patterns::add(const Attempt& attempt)
{
    watchStreaks(attempt);
    // Jitter cannot move a wait that the server has set.
    if (attempt.wait && attempt.reason != Reason::Hint)
        watchWaves(attempt);
}

void Patterns::watchStreaks(const Attempt& attempt)
{
    if (std::exchange(streakOutcome_, attempt.outcome) != attempt.outcome)
        streak_ = {attempt.sent, attempt.sent};
    streak_ = {std::min(streak_.from, attempt.sent), std::max(streak_.to, attempt.sent),
               streak_.attempts + 1};
    if (attempt.outcome == Outcome::Throttled && streak_.attempts >= fewestOfLongRefusal &&
        streak_.length() >= longestRefusal_.length())
        longestRefusal_ = streak_;
    if (attempt.outcome == Outcome::Transient && streak_.attempts > longestOutage_.attempts)
        longestOutage_ = streak_;
}

void Patterns::watchWaves(const Attempt& attempt)
{
    const auto now = attempt.ended();
    const auto wait = *attempt.wait;
    if (now - std::exchange(lastPutOff_, now) > wait / waveParts)
        wave_ = {now, wait};
    if (wait != wave_.wait || now - wave_.began >= wait / waveParts)
        return;
    waves_ += ++wave_.calls == smallestWave ? 1 : 0;
    largestWave_ = std::max(largestWave_, wave_.calls);
}

void Patterns::list(std::vector<Finding>& findings, const Totals& totals) const
{
    const auto during = [](const Streak& streak) {
        return fmt::format("For {}, from {} on, all {}", describeDuration(streak.length()),
                           describeDuration(streak.from.time_since_epoch()),
                           counted(streak.attempts, "attempt"));
    };
    const bool anySucceeded = totals.count(Outcome::Success) > 0;
    if (anySucceeded && longestRefusal_.length() >= longRefusal)
        findings.push_back({"long-refusal", during(longestRefusal_) +
                                                " were refused. That points to a limit with a long "
                                                "window, or to a lock-out."});

    const auto others = static_cast<double>(totals.attempts - longestOutage_.attempts);
    const double errorsElsewhere =
        static_cast<double>(totals.count(Outcome::Transient) - longestOutage_.attempts) /
        std::max(others, 1.0);
    if (anySucceeded && longestOutage_.length() >= shortestOutage &&
        longestOutage_.attempts >= fewestOfOutage &&
        others * std::pow(errorsElsewhere, longestOutage_.attempts) < outageByChance)
        findings.push_back({"outage", during(longestOutage_) + " met an error, as in an outage."});

    if (waves_ > 1)
        findings.push_back(advising(
            "retries-in-waves",
            fmt::format("Retries came in {} waves of up to {}, since they all waited equally long.",
                        grouped(waves_), counted(largestWave_, "call")),
            "Add jitter, which spreads retries out."));
}

} // namespace ratescope
