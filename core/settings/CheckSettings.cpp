#include "core/settings/SettingBuilder.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

CountRange parseCountRange(std::string_view text)
{
    auto ends = std::pair(text, text);
    for (const std::string_view separator : {"..", "-", "–", " to "}) {
        if (const auto at = text.find(separator); at != std::string_view::npos && at > 0)
            ends = {text.substr(0, at), text.substr(at + separator.size())};
    }
    const CountRange range{parseCount(ends.first), parseCount(ends.second)};
    if (range.low < 1 || range.high < range.low)
        throw InputError(
            fmt::format("\"{}\" is not a range of requests, such as 10-12", trimmed(text)));
    return range;
}

} // namespace

std::vector<Setting> checkSettings()
{
    constexpr auto checks = &Profile::checks;
    const Codec<CountRange> range{SettingKind::Text, parseCountRange,
                                  [](CountRange r) { return fmt::format("{}-{}", r.low, r.high); },
                                  "a range such as `10-12`"};
    return {
        settingAt<checks, &Checks::maxFailed>(
            {.key = "checks.max-failed",
             .label = "Most failed calls",
             .help = "The most calls that may fail or be left unfinished."},
            countFrom(0, 1'000'000'000)),
        settingAt<checks, &Checks::maxThrottledShare>(
            {.key = "checks.max-throttled",
             .label = "Most throttled",
             .help = "The largest share of attempts that may be throttled."},
            anyShare()),
        settingAt<checks, &Checks::maxP95>({.key = "checks.max-p95",
                                            .label = "Highest p95",
                                            .help = "The highest 95th percentile of latency."},
                                           timeFrom(1us, 24h)),
        settingAt<checks, &Checks::firstRefusal>(
            {.key = "checks.first-refusal",
             .label = "First refusal",
             .help = "Which request, in the order sent, must be the first to be throttled."},
            range),
        settingAt<checks, &Checks::hintOnEveryRefusal>(
            {.key = "checks.hint-on-refusals",
             .label = "Every refusal has a hint",
             .help = "Whether every throttled response must carry a hint."},
            onOff()),
    };
}

} // namespace ratescope
