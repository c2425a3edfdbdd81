#include "core/http/HttpDate.h"

#include "core/base/Text.h"

#include <date/date.h>

#include <sstream>

namespace ratescope {
namespace {

constexpr std::size_t longestDate = 64;

template <class Precision>
std::optional<WallTime> readDate(std::string_view text, std::initializer_list<const char*> formats)
{
    if (text.size() > longestDate)
        return std::nullopt;
    for (const char* format : formats) {
        std::istringstream in{std::string(text)};
        in.imbue(std::locale::classic());
        date::sys_time<Precision> time;
        date::from_stream(in, format, time);
        if (!in.fail() && in.peek() == std::char_traits<char>::eof())
            return std::chrono::round<Duration>(time);
    }
    return std::nullopt;
}

} // namespace

std::optional<WallTime> readHttpDate(std::string_view text)
{
    // The weekday adds nothing, and a wrong one should not cost the hint.
    const auto afterWeekday = splitOnce(trimmed(text), ' ').second;
    return readDate<std::chrono::seconds>(
        afterWeekday,
        {"%d %b %Y %T GMT", "%d-%b-%y %T GMT", "%b %d %T %Y", "%d %b %Y %T UTC", "%d %b %Y %T %z"});
}

std::optional<WallTime> readIsoDate(std::string_view text)
{
    auto upper = uppered(trimmed(text));
    // Servers write up to nine digits of a second; six are all that a Duration holds.
    if (const auto point = upper.find('.'); point != std::string::npos) {
        const auto end = std::min(upper.find_first_not_of("0123456789", point + 1), upper.size());
        if (const auto kept = point + 7; end > kept)
            upper.erase(kept, end - kept);
    }
    return readDate<Duration>(
        upper, {"%FT%TZ", "%FT%T%Ez", "%FT%T%z", "%FT%T", "%FT%RZ", "%FT%R%Ez", "%FT%R%z"});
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
