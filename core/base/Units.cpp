#include "core/base/Units.h"

#include "core/base/InputError.h"
#include "core/base/Periods.h"
#include "core/base/Text.h"

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace ratescope {
namespace {

constexpr std::string_view numberCharacters = "0123456789.";

struct TimeUnit {
    std::string_view spellings;
    double seconds;
};

constexpr std::array timeUnits{
    TimeUnit{" ns ", 1e-9},
    TimeUnit{" us µs μs microsecond microseconds ", 1e-6},
    TimeUnit{" ms msec msecs milli millis millisecond milliseconds ", 1e-3},
    TimeUnit{" s sec secs second seconds ", 1},
    TimeUnit{" m min mins minute minutes ", 60},
    TimeUnit{" h hr hrs hour hours ", 3600},
    TimeUnit{" d day days ", 86400},
    TimeUnit{" week weeks ", 7 * 86400},
    // The longest, so that a monthly quota is never taken to renew too soon.
    TimeUnit{" month months ", 31 * 86400},
};

std::optional<double> secondsIn(std::string_view unit)
{
    const auto word = " " + lowered(unit) + " ";
    for (const auto& known : timeUnits) {
        if (unit.find(' ') == std::string_view::npos &&
            known.spellings.find(word) != std::string_view::npos)
            return known.seconds;
    }
    return std::nullopt;
}

std::string_view takeFront(std::string_view& text, std::size_t length)
{
    const auto front = text.substr(0, length);
    text = trimmed(text.substr(front.size()));
    return trimmed(front);
}

[[noreturn]] void reject(std::string_view text, std::string_view expected)
{
    text = trimmed(text);
    if (text.empty())
        throw InputError(fmt::format("is empty; give {}", expected));
    if (text.starts_with('-'))
        throw InputError(fmt::format("\"{}\" is negative; give {}", text, expected));
    if (text.find(',') != std::string_view::npos)
        throw InputError(fmt::format("the comma in \"{}\" is ambiguous; write 1.5 or 1500", text));
    throw InputError(fmt::format("\"{}\" is not {}", text, expected));
}

/// Drops the separators of "50,000", "50_000" and "50 000", but only between groups of three.
std::string withoutGrouping(std::string_view text)
{
    const auto groups = split(text, ",_ ");
    const bool inThrees =
        groups.size() > 1 && groups.front().size() <= 3 &&
        std::all_of(groups.begin() + 1, groups.end(), [](auto group) { return group.size() == 3; });
    return inThrees ? fmt::format("{}", fmt::join(groups, "")) : std::string(text);
}

/// "5 min 13 s", or "5 min" where that is all.
std::string inTwoUnits(Duration duration, Duration large, std::string_view largeName,
                       Duration small, std::string_view smallName)
{
    const auto rounded = duration + small / 2;
    const auto rest = rounded % large / small;
    return fmt::format("{} {}{}", grouped(static_cast<std::uint64_t>(rounded / large)), largeName,
                       rest > 0 ? fmt::format(" {} {}", rest, smallName) : "");
}

} // namespace

std::optional<double> readDecimal(std::string_view text)
{
    text = trimmed(text);
    if (text.empty() || text.find_first_not_of(numberCharacters) != std::string_view::npos)
        return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (end != text.data() + text.size())
        return std::nullopt;
    if (error == std::errc::result_out_of_range)
        return text[text.find_first_not_of('0')] == '.' ? 0 : std::numeric_limits<double>::max();
    return value;
}

std::optional<Duration> readDuration(std::string_view text)
{
    text = trimmed(text);
    double seconds = 0;
    do {
        const auto amount = readDecimal(takeFront(text, text.find_first_not_of(numberCharacters)));
        const auto unit = secondsIn(takeFront(text, text.find_first_of(numberCharacters)));
        if (!amount || !unit)
            return std::nullopt;
        seconds += *amount * *unit;
    } while (!text.empty());
    return fromSeconds(seconds);
}

double parseNumber(std::string_view text)
{
    if (const auto number = readDecimal(text))
        return *number;
    reject(text, "a number, such as 2 or 1.5");
}

std::uint64_t parseCount(std::string_view text)
{
    const auto number = readDecimal(withoutGrouping(text));
    if (!number || *number != std::floor(*number))
        reject(text, "a whole number");
    if (const auto [whole, fraction] = splitOnce(text, '.'); fraction.size() == 3)
        throw InputError(fmt::format("the point in \"{}\" is ambiguous; write {} or {}{}",
                                     trimmed(text), whole, whole, fraction));
    if (*number > 0x1p53)
        throw InputError(fmt::format("\"{}\" is too large", trimmed(text)));
    return static_cast<std::uint64_t>(*number);
}

Duration parseDuration(std::string_view text)
{
    if (const auto duration = readDuration(text))
        return *duration;
    const auto bare = readDecimal(text);
    if (bare == 0.0)
        return 0s;
    if (bare)
        throw InputError(fmt::format("\"{0}\" needs a unit, such as {0}s or {0}ms", trimmed(text)));
    reject(text, "a time, such as 500ms, 2s or 1m30s");
}

Rate parseRate(std::string_view text)
{
    const auto lower = lowered(trimmed(text));
    std::string_view rest = lower;
    const auto amount = readDecimal(takeFront(rest, rest.find_first_not_of(numberCharacters)));
    if (amount && rest.empty())
        throw InputError(fmt::format("\"{0}\" needs a unit, such as {0}/s or {0}/min", lower));
    if (rest == "rps" || rest == "qps" || rest == "hz")
        rest = "/s";
    else if (rest == "rpm")
        rest = "/m";
    for (const std::string_view noun : {"requests", "request", "calls", "call", "req", "r"}) {
        if (rest.starts_with(noun))
            takeFront(rest, noun.size());
    }
    for (const std::string_view per : {"/", "per ", "a ", "an ", "every "}) {
        if (!amount || !rest.starts_with(per))
            continue;
        takeFront(rest, per.size());
        const auto period = secondsIn(rest).value_or(toSeconds(readDuration(rest).value_or(0s)));
        if (period > 0)
            return {*amount / period};
    }
    reject(text, "a rate, such as 50/s or 30/min");
}

double parseShare(std::string_view text)
{
    text = trimmed(text);
    const bool percent = text.ends_with('%');
    const auto number = readDecimal(percent ? text.substr(0, text.size() - 1) : text);
    if (!number)
        reject(text, "a share, such as 5%");
    if (!percent && *number >= 1)
        throw InputError(fmt::format("\"{0}\" needs a unit, such as {0}%", text));
    return percent ? *number / 100 : *number;
}

bool parseSwitch(std::string_view text)
{
    const auto word = keyword(text);
    if (word == "on" || word == "true" || word == "yes" || word == "1")
        return true;
    if (word == "off" || word == "false" || word == "no" || word == "0")
        return false;
    reject(text, "on or off");
}

std::string formatNumber(double number)
{
    auto text = fmt::format("{:.9f}", number);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.'))
        text.pop_back();
    return text;
}

std::string formatDuration(Duration duration)
{
    if (duration >= 1h && duration % 1h == 0s)
        return fmt::format("{}h", duration / 1h);
    if (duration > 1min && duration % 1min == 0s)
        return fmt::format("{}m", duration / 1min);
    if (duration >= 1s || duration == 0s)
        return formatNumber(toSeconds(duration)) + "s";
    return formatNumber(toMilliseconds(duration)) + "ms";
}

std::string formatRate(Rate rate)
{
    // The first unit in which the rate is a short number is the one it was typed in.
    for (const auto& period : namedPeriods) {
        const double hundredths = rate.perSecond * toSeconds(period.length) * 100;
        if (hundredths >= 1 && std::abs(hundredths - std::round(hundredths)) < 1e-7)
            return fmt::format("{}/{}", formatNumber(hundredths / 100), period.symbol);
    }
    return formatNumber(rate.perSecond) + "/s";
}

std::string formatShare(double share)
{
    return formatNumber(share * 100) + "%";
}

std::string describeNumber(double number)
{
    if (number >= 100)
        return grouped(static_cast<std::uint64_t>(std::llround(std::min(number, 1e18))));
    return formatNumber(std::round(number * (number >= 10 ? 10 : 100)) / (number >= 10 ? 10 : 100));
}

std::string describeDuration(Duration duration)
{
    const double seconds = toSeconds(duration);
    if (duration == 0s)
        return "0 s";
    if (duration < 999'500us)
        return describeNumber(seconds * 1000) + " ms";
    if (duration <= 2min)
        return describeNumber(seconds) + " s";
    if (duration < 1h - 500ms)
        return inTwoUnits(duration, 1min, "min", 1s, "s");
    if (duration < 72h - 30s)
        return inTwoUnits(duration, 1h, "h", 1min, "min");
    return inTwoUnits(duration, 24h, "days", 1h, "h");
}

std::string describeRate(Rate rate)
{
    if (rate.perSecond >= 0.5 || rate.perSecond == 0)
        return describeNumber(rate.perSecond) + "/s";
    if (rate.perSecond * 60 >= 0.5)
        return describeNumber(rate.perSecond * 60) + "/min";
    return describeNumber(rate.perSecond * 3600) + "/h";
}

std::string describeShare(double share)
{
    // Neither a few nor nearly all may round to "none" or "all".
    if (share > 0 && share < 0.001)
        return "<0.1%";
    if (share > 0.999 && share < 1)
        return ">99.9%";
    return formatNumber(std::round(share * 1000) / 10) + "%";
}

} // namespace ratescope
