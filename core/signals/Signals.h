#pragma once

#include "core/base/Names.h"
#include "core/base/Time.h"

#include <cstdint>

namespace ratescope {

enum class Outcome : std::uint8_t { Success, Throttled, Transient, Permanent };
constexpr auto namesOf(Outcome)
{
    return names("success", "throttled", "transient", "permanent");
}
inline constexpr std::array allOutcomes{Outcome::Success, Outcome::Throttled, Outcome::Transient,
                                        Outcome::Permanent};

struct Hint {
    /// As the server wrote it.
    Duration wait{};
    /// How much longer the true wait may be because the server rounded down.
    Duration rounding{};

    bool operator==(const Hint&) const = default;
};

/// What a server advertises about one limit. Any part can be missing, and any can be untrue.
struct Quota {
    std::optional<double> limit;
    std::optional<double> remaining;
    /// From now. Vendors mean the window's end, a full bucket or the next unit.
    std::optional<Duration> reset;
    std::optional<Duration> window;

    bool operator==(const Quota&) const = default;
};

/// Everything a response says about limits, free of any vendor's spelling.
struct Signals {
    /// The best hint from any source.
    std::optional<Hint> hint;
    /// The Retry-After header alone, for policies that stand for a simpler client.
    std::optional<Hint> retryAfter;
    /// Set where the response means something other than its status suggests.
    std::optional<Outcome> outcome;
    std::optional<bool> shouldRetry;
    /// The tightest of the advertised quotas.
    Quota quota;

    bool operator==(const Signals&) const = default;
};

constexpr Outcome outcomeOfStatus(int status)
{
    if (status < 300)
        return Outcome::Success;
    // 304 answers a conditional request; the other 3xx point elsewhere.
    if (status < 400)
        return status == 304 ? Outcome::Success : Outcome::Permanent;
    if (status == 429)
        return Outcome::Throttled;
    return status == 408 || status >= 500 ? Outcome::Transient : Outcome::Permanent;
}

} // namespace ratescope
