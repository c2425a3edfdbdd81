#include "core/signals/TimeValue.h"

#include "core/base/Units.h"
#include "core/http/HttpDate.h"

namespace ratescope {
namespace {

// No delay is 31 years long, and no date in milliseconds lies before 2001.
constexpr double firstEpochSecond = 1e9;
constexpr double firstEpochMillisecond = 1e12;

TimeValue until(WallTime time, std::string_view form, const ReferenceTime& now)
{
    const auto serverTime = now.dateHeader.empty()
                                ? std::nullopt
                                : readHttpDate(repeatedValues(now.dateHeader).front());
    const auto wait = time - serverTime.value_or(now.localTime);
    // A whole second that names the current second may lie anywhere within it.
    const bool onTheBoundary = time.time_since_epoch() % 1s == 0s && wait <= 0s && wait > -1s;
    return {{std::max<Duration>(wait, 0s), onTheBoundary ? 1s : 0s},
            form,
            serverTime ? "the server's Date" : "this machine's clock"};
}

TimeValue fromNumber(double number, TimeUnit unit, const ReferenceTime& now)
{
    if (unit == TimeUnit::Auto && number >= firstEpochSecond)
        unit =
            number < firstEpochMillisecond ? TimeUnit::EpochSeconds : TimeUnit::EpochMilliseconds;
    switch (unit) {
    case TimeUnit::Auto:
    case TimeUnit::Seconds: return {{fromSeconds(number)}, "seconds"};
    case TimeUnit::Milliseconds: return {{fromSeconds(number / 1000)}, "milliseconds"};
    case TimeUnit::EpochSeconds: return until(WallTime(fromSeconds(number)), "epoch seconds", now);
    case TimeUnit::EpochMilliseconds: break;
    }
    return until(WallTime(fromSeconds(number / 1000)), "epoch milliseconds", now);
}

std::optional<TimeValue> readOneTimeValue(std::string_view text, TimeUnit unit,
                                          const ReferenceTime& now)
{
    if (const auto number = readDecimal(text))
        return fromNumber(*number, unit, now);
    if (const auto duration = readDuration(text))
        return TimeValue{{*duration}, "a duration"};
    if (const auto date = readHttpDate(text))
        return until(*date, "an HTTP date", now);
    if (const auto date = readIsoDate(text))
        return until(*date, "an ISO 8601 time", now);
    return std::nullopt;
}

} // namespace

TimeUnit parseTimeUnit(std::string_view text)
{
    const auto word = keyword(text);
    if (word == "s" || word == "ms")
        return word == "s" ? TimeUnit::Seconds : TimeUnit::Milliseconds;
    return parseName<TimeUnit>(text);
}

std::optional<TimeValue> readTimeValue(std::string_view text, TimeUnit unit,
                                       const ReferenceTime& now)
{
    std::optional<TimeValue> latest;
    for (const auto piece : repeatedValues(text)) {
        const auto value = readOneTimeValue(piece, unit, now);
        if (value && (!latest || value->hint.wait > latest->hint.wait))
            latest = value;
    }
    return latest;
}

std::vector<std::string_view> repeatedValues(std::string_view joined)
{
    constexpr std::size_t mostRepeats = 16;
    constexpr std::string_view weekdays = "MonTueWedThuFriSatSun";
    std::vector<std::string_view> values;
    while (values.size() < mostRepeats) {
        auto comma = joined.find(", ");
        const bool endsWeekday = joined.size() > 3 &&
                                 weekdays.find(joined.substr(0, 3)) != std::string_view::npos &&
                                 comma < joined.find(' ');
        if (endsWeekday)
            comma = joined.find(", ", comma + 1);
        values.push_back(trimmed(joined.substr(0, comma)));
        if (comma == std::string_view::npos)
            break;
        joined = joined.substr(comma + 2);
    }
    return values;
}

} // namespace ratescope
