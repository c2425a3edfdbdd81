#pragma once

#include "core/base/Amount.h"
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
    /// What has been spent, from a server that tells neither the limit nor what remains.
    std::optional<double> used;
    /// False for one that is only a warning: the server goes on serving when it is spent.
    bool enforced = true;
    /// It is a bucket that refills evenly, and `reset` is when it will be full.
    bool refills = false;
    /// The server's name for it, else its window ("120s"), else empty. Short, printable, unique
    /// within a response and the same from one response to the next.
    std::string name;
    /// What it counts, such as "tokens"; empty for requests.
    std::string unit;

    bool lacks(double amount) const { return remaining && *remaining < amount; }
    /// From now until `amount` is left, or until the bucket is full if it holds less. Nothing if
    /// the response does not tell.
    std::optional<Duration> timeToHold(double amount) const;

    bool operator==(const Quota&) const = default;
};

inline constexpr std::size_t maxQuotas = 16;

/// Everything a response says about limits, free of any vendor's spelling.
struct Signals {
    /// The best hint from any source.
    std::optional<Hint> hint;
    /// The Retry-After header alone, for policies that stand for a simpler client.
    std::optional<Hint> retryAfter;
    /// Set where the response means something other than its status suggests.
    std::optional<Outcome> outcome;
    std::optional<bool> shouldRetry;
    /// Retry-After held an epoch time where a delay belongs.
    bool retryAfterIsEpoch = false;
    /// It was throttled, yet part of the call was carried out, as GraphQL allows.
    bool partlyServed = false;
    /// At most `maxQuotas`.
    std::vector<Quota> quotas;
    /// On a throttled response, the name of the limit that refused, where that can be known. It is
    /// the name of one of `quotas` if that limit is among them.
    std::string refusedBy;
    /// What the call really cost, where the response says.
    Amounts costs;

    /// What a call takes of a quota: as this response states, or else as expected, if either.
    std::optional<double> costIn(const Quota& quota, const Amounts& expected) const;
    /// The quota with room for the fewest such calls; of spent ones, the last to have room again.
    /// One whose cost is not known comes after the others, by its share left. Null if there is
    /// none.
    const Quota* scarcest(const Amounts& expected = {}) const;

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
