#include "core/http/HttpDate.h"

#include "core/base/Text.h"

#include <date/date.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <sstream>

namespace ratescope {
namespace {

/// The date library reads an unset variable when a time of day is malformed, so it is given only
/// text whose shape has been checked.
template <class Precision>
std::optional<WallTime> readDate(const std::string& text, const char* format)
{
    std::istringstream in(text);
    in.imbue(std::locale::classic());
    date::sys_time<Precision> time;
    date::from_stream(in, format, time);
    return in.fail() ? std::nullopt : std::optional<WallTime>(time);
}

} // namespace

std::optional<WallTime> readHttpDate(std::string_view text)
{
    // The weekday adds nothing, and a wrong one should not cost the hint.
    static const RE2 usual(
        R"((?i)[a-z]+, +(\d\d?)[ -]([a-z]{3})[ -](\d\d|\d{4}) (\d\d:\d\d:\d\d) (?:GMT|UTC|([+-]\d{4})))");
    static const RE2 asctime(R"((?i)[a-z]+ ([a-z]{3}) +(\d\d?) (\d\d:\d\d:\d\d) (\d{4}))");
    const std::string whole(trimmed(text));
    std::string day;
    std::string month;
    std::string year;
    std::string time;
    std::string zone;
    if (!RE2::FullMatch(whole, usual, &day, &month, &year, &time, &zone) &&
        !RE2::FullMatch(whole, asctime, &month, &day, &time, &year))
        return std::nullopt;
    return readDate<std::chrono::seconds>(
        fmt::format("{} {} {} {} {}", day, month, year, time, zone.empty() ? "+0000" : zone),
        year.size() == 2 ? "%d %b %y %T %z" : "%d %b %Y %T %z");
}

std::optional<WallTime> readIsoDate(std::string_view text)
{
    // Servers write up to nine digits of a second; six are all that a Duration holds.
    static const RE2 shape(
        R"((?i)(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?:(:\d\d\.\d{1,6}|:\d\d)\d*)?(?:Z|([+-]\d\d:?\d\d))?)");
    std::string day;
    std::string minute;
    std::string second;
    std::string zone;
    if (!RE2::FullMatch(std::string(trimmed(text)), shape, &day, &minute, &second, &zone))
        return std::nullopt;
    std::erase(zone, ':');
    return readDate<Duration>(fmt::format("{} {}{} {}", day, minute,
                                          second.empty() ? ":00" : second,
                                          zone.empty() ? "+0000" : zone),
                              "%F %T %z");
}

std::string formatHttpDate(WallTime time)
{
    return date::format(std::locale::classic(), "%a, %d %b %Y %T GMT",
                        std::chrono::floor<std::chrono::seconds>(time));
}

std::string formatIsoDate(WallTime time)
{
    return date::format(std::locale::classic(), "%FT%TZ",
                        std::chrono::floor<std::chrono::milliseconds>(time));
}

} // namespace ratescope
