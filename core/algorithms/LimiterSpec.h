#pragma once

#include "core/algorithms/Algorithm.h"
#include "core/algorithms/Limiter.h"

namespace ratescope {

/// An algorithm with its numbers.
struct LimiterSpec {
    Algorithm algorithm = Algorithm::TokenBucket;
    /// What is accepted at once after a long rest: a bucket's size or a window's limit.
    std::uint32_t capacity = 10;
    /// Only where hasRate().
    Rate rate{10};
    /// Only where hasWindow().
    Duration window = 1s;
    /// Only for windows that have boundaries.
    Alignment alignment = Alignment::FirstRequest;
    bool countsRefusals = false;
    /// Only where hasRate(): the refill comes in steps this far apart, on the server's clock.
    std::optional<Duration> step;

    bool operator==(const LimiterSpec&) const = default;
};

inline constexpr std::uint32_t maxCapacity = 100'000'000;
inline constexpr Duration maxWindow = 31 * 24h;
inline constexpr Rate slowestRate{1.0 / 86400};
inline constexpr Rate fastestRate{1e6};

/// `clockOffset` is what the server's clock reads at the run's start. It places the windows
/// that are aligned to the clock.
std::unique_ptr<Limiter> makeLimiter(const LimiterSpec& spec, Duration clockOffset = {});

/// The most that gets through in the long run. A concurrency limit has none.
std::optional<Rate> sustainedRate(const LimiterSpec& spec);
/// How long a limiter takes to give back its whole capacity; zero for a concurrency limit.
Duration refillTime(const LimiterSpec& spec);

} // namespace ratescope
