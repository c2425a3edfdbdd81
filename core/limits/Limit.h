#pragma once

#include "core/algorithms/LimiterSpec.h"
#include "core/limits/Demand.h"

namespace ratescope {

/// How a server tells clients about its limit.
enum class HintStyle : std::uint8_t {
    None,
    Seconds,
    Date,
    Milliseconds,
    XRateLimit,
    Ietf,
    IetfAndSeconds
};
constexpr auto namesOf(HintStyle)
{
    return names("none", "seconds", "date", "milliseconds", "x-ratelimit", "ietf",
                 "ietf-and-seconds");
}

constexpr bool statesQuota(HintStyle style)
{
    return style >= HintStyle::XRateLimit;
}

/// Which requests a limit charges, of those that it has room for.
enum class Charging : std::uint8_t {
    /// Only those that every other limit accepts too, as nginx's zones do.
    Accepted,
    /// Those that no earlier limit refused, as in a chain of middlewares. It never sees the others.
    Reached,
    Always
};
constexpr auto namesOf(Charging)
{
    return names("accepted", "reached", "always");
}

/// How a limit came to be known.
enum class LimitSource : std::uint8_t { Typed, Advertised, Measured };
constexpr auto namesOf(LimitSource)
{
    return names("typed", "advertised", "measured");
}

/// One rule of an API. A request must pass every limit that covers it.
struct Limit {
    LimiterSpec rule;
    HintStyle hint = HintStyle::None;
    /// May be empty; see namesOfLimits().
    std::string name;
    /// What it counts, such as "tokens"; empty for requests.
    std::string unit;
    /// The names of the requests that it covers; empty for all.
    std::vector<std::string> on;
    /// After a refusal, everything that it covers is refused for this long.
    std::optional<Duration> lockOut;
    /// Each refusal begins the lock-out anew or, with no lock-out, a whole window of waiting.
    bool restarts = false;
    /// A request with no room waits its turn, unless that would take longer than this.
    std::optional<Duration> queue;
    Charging charging = Charging::Accepted;
    /// False for one written as "100/min", whose rule is only the strictest that fits.
    bool statesAlgorithm = true;
    /// These two are stated only among a profile's known limits, and change nothing in a model.
    std::optional<LimitSource> source;
    /// How long a probe sent under it and found it true.
    std::optional<Duration> tested;

    bool covers(const Demand& demand) const;
    /// What it charges a request that it covers. A cost that is not given is 1.
    double amountFor(const Demand& demand) const
    {
        return unit.empty() ? 1 : amountIn(demand.costs, unit).value_or(1);
    }

    bool operator==(const Limit&) const = default;
};

using Limits = std::vector<Limit>;

/// As many as a response's quotas are read.
inline constexpr std::size_t maxLimits = 16;

/// A different name for each: its own, or one such as "tokens-per-minute". An API's only limit is
/// "default".
std::vector<std::string> namesOfLimits(const Limits& limits);

} // namespace ratescope
