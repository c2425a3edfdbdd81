#include "core/probe/NumberWords.h"

#include "core/algorithms/Description.h"
#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/probe/diagnosis/Precision.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// A range that spans this factor says only where it starts.
constexpr double openEnded = 50;

std::string countText(double estimate, Range range)
{
    const auto whole = [](double n) { return grouped(static_cast<std::uint64_t>(n)); };
    if (range.high > openEnded * range.low)
        return whole(range.low) + " or more";
    if (range.width() == 0)
        return whole(estimate);
    return fmt::format("{} ({}–{})", whole(estimate), whole(range.low), whole(range.high));
}

std::string secondsText(Range range)
{
    if (range.high > openEnded * range.low)
        return describeDuration(fromSeconds(range.low)) + " or more";
    return describeBounds(range) + " s";
}

/// "10 s (9.9–10.2 s)"
std::string timeText(Duration estimate, Range range)
{
    if (range.high > openEnded * range.low)
        return secondsText(range);
    return describeDuration(estimate) + (range.width() > 0 ? " (" + secondsText(range) + ")" : "");
}

std::string rateText(double estimate, Range range, const std::string& noun)
{
    if (range.high > openEnded * range.low)
        return "rate not yet known";
    // Whichever period gives a whole count, as the API's own documents would have it.
    const auto isWhole = [](double count) { return std::abs(count - std::round(count)) < 1e-6; };
    const bool bySecond = estimate >= 1 && (isWhole(estimate) || !isWhole(60 * estimate) ||
                                            (estimate < 10 && isWhole(10 * estimate)));
    const auto [seconds, period] = bySecond             ? std::pair{1, "a second"}
                                   : estimate * 60 >= 1 ? std::pair{60, "a minute"}
                                                        : std::pair{3600, "an hour"};
    const auto bounds = describeBounds({range.low * seconds, range.high * seconds});
    return fmt::format("{}{} {}{}", describeNumber(estimate * seconds), noun, period,
                       range.width() > 0 ? " (" + bounds + ")" : "");
}

std::string numbersOf(const ProbedLimit& found)
{
    const auto& rule = found.limit.rule;
    const auto noun = found.limit.unit.empty() ? "" : " " + found.limit.unit;
    const auto capacity = countText(rule.capacity, found.capacity);
    if (hasRate(rule.algorithm))
        return fmt::format("{}, bursts of {}", rateText(rule.rate.perSecond, found.rate, noun),
                           capacity);
    if (!hasWindow(rule.algorithm))
        return capacity + noun + " at once";
    return fmt::format("{}{} in {}", capacity, noun, timeText(rule.window, found.window));
}

std::string habitsOf(const ProbedLimit& found)
{
    const auto& limit = found.limit;
    const auto& description = descriptionOf(limit.rule.algorithm);
    std::string habits;
    if (const auto step = limit.rule.step)
        habits += " It refills in steps, every " + timeText(*step, found.step) + ".";
    if (limit.lockOut)
        habits +=
            " A refusal locks the client out for " + timeText(*limit.lockOut, found.lockOut) + ".";
    if (limit.restarts)
        habits += " Each refusal starts the wait anew.";
    if (!habits.empty() || !limit.statesAlgorithm)
        return habits;
    if (description.resetsAtOnce() && found.alignment)
        return *found.alignment == Alignment::Clock ? " Windows follow the server's clock."
                                                    : " A window opens with its first request.";
    if (description.canCountRefusals() && found.countsRefusals)
        return *found.countsRefusals ? " Refused requests count."
                                     : " Refused requests do not count.";
    return {};
}

} // namespace

std::string describeBounds(Range range)
{
    const double unit = std::min(1.0, std::pow(10.0, std::floor(std::log10(range.low)) - 2));
    return formatNumber(std::floor(range.low / unit + 1e-9) * unit) + "–" +
           formatNumber(std::ceil(range.high / unit - 1e-9) * unit);
}

std::string titleOf(Algorithm algorithm)
{
    auto title = capitalised(std::string(nameOf(algorithm)));
    std::ranges::replace(title, '-', ' ');
    return title;
}

std::string describeRateWithin(double estimate, Range range)
{
    return rateText(estimate, range, {});
}

std::string describeNumbers(const Candidate& candidate)
{
    return numbersOf({.limit = {estimateOf(candidate)},
                      .capacity = candidate.capacity,
                      .rate = candidate.rate,
                      .window = candidate.window});
}

std::string describeFinding(const ProbedLimit& found)
{
    const auto& limit = found.limit;
    return fmt::format(
        "{}{}{}.{}", limit.statesAlgorithm ? titleOf(limit.rule.algorithm) + ": " : "",
        numbersOf(found),
        limit.on.empty() ? "" : fmt::format(", for {}", fmt::join(limit.on, " and ")),
        habitsOf(found));
}

} // namespace ratescope
