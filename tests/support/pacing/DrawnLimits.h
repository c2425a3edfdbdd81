#pragma once

#include "tests/support/pacing/PacedJob.h"

#include <fmt/format.h>

namespace ratescope::test {

/// Shapes of API, as SPECs whose numbers drawnJob() fills in.
inline constexpr std::array<std::pair<const char*, const char*>, 14> limitShapes{{
    {"short form", "{count}/{window}s"},
    {"bucket", "token-bucket:rate={rate}/s,capacity={burst}"},
    {"stepped bucket", "token-bucket:rate={rate}/s,capacity={burst},step={step}ms"},
    {"fixed window", "fixed-window:limit={count},window={window}s"},
    {"window on the clock", "fixed-window:limit={count},window={window}s,align=clock"},
    {"sliding counter", "sliding-counter:limit={count},window={window}s,align=first"},
    {"counter on the clock", "sliding-counter:limit={count},window={window}s,align=clock"},
    {"lock-out", "fixed-window:limit={count},window={window}s,lock-out=90s,count-refusals"},
    {"two windows",
     "fixed-window:limit={quick},window=1s; fixed-window:limit={count},window={window}s"},
    {"bucket and log", "token-bucket:rate={quick}/s,capacity={burst}; {count}/{window}s"},
    {"concurrency and log", "concurrency:limit=4; {count}/{window}s"},
    {"tokens, bucket", "{quick}/s; token-bucket:rate={tokenRate}/s,capacity={tokens},unit=tokens"},
    {"tokens, window", "{quick}/s; fixed-window:limit={tokens},window={window}s,unit=tokens"},
    {"tokens, log", "{quick}/s; {tokens}/{window}s,unit=tokens"},
}};

/// A job of about five of the longest windows. `suffix` is added to each SPEC.
inline PacedSetup drawnJob(std::string_view shape, std::uint64_t seed, std::string_view suffix = "",
                           double longestWindow = 60)
{
    Random random(seed);
    const auto draw = [&](double low, double high) {
        return std::lround(low * std::pow(high / low, random.unit()));
    };
    const auto rate = draw(4, 40);
    const auto window = draw(2, longestWindow);
    const auto count = rate * window + draw(1, 4);
    const auto burst = draw(5, 60);
    // The mean cost is 550.
    const auto specs =
        fmt::format(fmt::runtime(shape), fmt::arg("rate", rate), fmt::arg("window", window),
                    fmt::arg("count", count), fmt::arg("burst", burst),
                    fmt::arg("step", draw(50, 1000)), fmt::arg("quick", rate * draw(2, 4)),
                    fmt::arg("tokens", 550 * count), fmt::arg("tokenRate", 550 * rate));
    std::string limits;
    for (const auto& limit : parseLimits(specs))
        limits += (limits.empty() ? "" : ";") + formatLimit(limit) + std::string(suffix);
    const auto calls = static_cast<double>(std::max(count, burst)) * random.between(5.0, 6.0);
    return {.limits = limits,
            .known = limits,
            .demands = tenfoldCosts(100, seed),
            .traffic = {.calls = static_cast<std::uint32_t>(calls), .concurrency = 16},
            .latency = draw(2, 100) * 1ms,
            .travel = draw(1, 10) * 1ms,
            .seed = seed};
}

} // namespace ratescope::test
