#include "core/settings/SettingBuilder.h"

namespace ratescope {

std::vector<Setting> demoSettings()
{
    constexpr auto demo = &Profile::demo;
    constexpr auto limiter = &ApiSettings::limiter;
    const auto limited = [](const Profile& p) { return p.demo.limited; };
    return {
        settingAt<demo, &ApiSettings::limited>({.key = "demo.limited",
                                                .label = "Limit requests",
                                                .help = "Whether the demo API has a limit at all."},
                                               onOff()),
        settingAt<demo, limiter, &LimiterSpec::algorithm>(
            {.key = "demo.algorithm",
             .label = "Limiter",
             .help = "The rule that decides which requests are refused.",
             .applies = limited},
            choiceOf<Algorithm>()),
        settingAt<demo, limiter, &LimiterSpec::capacity>(
            {.key = "demo.capacity",
             .label = "Capacity",
             .help = "Requests accepted at once after a long rest: a bucket's size or a window's "
                     "limit.",
             .applies = limited,
             .slider = SliderRange{1, 1000}},
            countFrom(1, maxCapacity)),
        settingAt<demo, limiter, &LimiterSpec::rate>(
            {.key = "demo.rate",
             .label = "Refill",
             .help = "The rate at which the bucket refills.",
             .applies =
                 [](const Profile& p) {
                     return p.demo.limited && hasRate(p.demo.limiter.algorithm);
                 },
             .slider = SliderRange{1, 1000}},
            anyRate()),
        settingAt<demo, limiter, &LimiterSpec::window>(
            {.key = "demo.window",
             .label = "Window",
             .help = "The span over which requests are counted.",
             .applies =
                 [](const Profile& p) {
                     return p.demo.limited && hasWindow(p.demo.limiter.algorithm);
                 },
             .slider = SliderRange{0.1, 60}},
            timeFrom(1ms, maxWindow)),
        settingAt<demo, limiter, &LimiterSpec::alignment>(
            {.key = "demo.align",
             .label = "Window starts",
             .help = "At the first request, or on the clock.",
             .applies =
                 [](const Profile& p) {
                     return p.demo.limited && p.demo.limiter.algorithm == Algorithm::FixedWindow;
                 }},
            choiceOf<Alignment>()),
        settingAt<demo, limiter, &LimiterSpec::hint>(
            {.key = "demo.hint",
             .label = "Hint style",
             .help = "Retry-After in seconds or as a date, retry-after-ms, X-RateLimit headers, or "
                     "the IETF's fields, alone or with Retry-After.",
             .applies = limited},
            choiceOf<HintStyle>()),
        settingAt<demo, limiter, &LimiterSpec::countsRefusals>(
            {.key = "demo.count-refusals",
             .label = "Refusals count",
             .help = "Whether a refused request uses up quota too.",
             .applies = limited},
            onOff()),
        settingAt<demo, &ApiSettings::latency>(
            {.key = "demo.latency", .label = "Latency", .help = "How long each response takes."},
            timeFrom(0s, 1h)),
        settingAt<demo, &ApiSettings::errorShare>(
            {.key = "demo.errors",
             .label = "Random errors",
             .help = "The share of accepted requests that fail."},
            anyShare()),
        settingAt<demo, &ApiSettings::dropShare>(
            {.key = "demo.drops",
             .label = "Dropped",
             .help =
                 "The share of accepted requests that are carried out but lose their connection."},
            anyShare()),
        settingAt<demo, &ApiSettings::down>(
            {.key = "demo.down",
             .label = "Outage now",
             .help = "Answer everything with 503 while this is on."},
            onOff()),
        settingAt<demo, &ApiSettings::latencyJitter>(
            {.key = "demo.latency-jitter",
             .label = "Latency ±",
             .help = "How much the latency varies either way.",
             .advanced = true},
            timeFrom(0s, 1h)),
        settingAt<demo, &ApiSettings::errorStatus>({.key = "demo.error-status",
                                                    .label = "Error status",
                                                    .help = "The status of a random error.",
                                                    .advanced = true},
                                                   countFrom(400, 599)),
        settingAt<demo, &ApiSettings::outageStart>(
            {.key = "demo.outage-at",
             .label = "Outage at",
             .help = "When a planned outage begins, from the start of the run.",
             .advanced = true},
            timeFrom(0s, longestSetting)),
        settingAt<demo, &ApiSettings::outageLength>(
            {.key = "demo.outage-for",
             .label = "Outage for",
             .help = "How long the planned outage lasts.",
             .advanced = true,
             .applies = [](const Profile& p) { return p.demo.outageStart.has_value(); }},
            timeFrom(1ms, longestSetting)),
    };
}

} // namespace ratescope
