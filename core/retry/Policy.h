#pragma once

#include "core/retry/Backoff.h"
#include "core/retry/StatusSet.h"

namespace ratescope {

enum class HintUse : std::uint8_t { Longer, Prefer, PreferPositive, Ignore };
constexpr auto namesOf(HintUse)
{
    return names("longer", "prefer", "prefer-positive", "ignore");
}

/// When a write that may have reached the server is sent again.
enum class WriteRetries : std::uint8_t { WhenSafe, WithKey, Always };
constexpr auto namesOf(WriteRetries)
{
    return names("when-safe", "idempotency-key", "always");
}

/// Which parts of a response the policy acts on.
enum class SignalScope : std::uint8_t { All, Standard };
constexpr auto namesOf(SignalScope)
{
    return names("all", "standard");
}

struct Policy {
    std::uint32_t attempts = 5;
    Backoff backoff;
    HintUse hintUse = HintUse::Longer;
    Duration hintCeiling = 15min;

    StatusSet retryStatuses = StatusSet::parse("408, 429, 5xx");
    bool retryNetworkErrors = true;
    SignalScope signalScope = SignalScope::All;
    WriteRetries writes = WriteRetries::WhenSafe;
    std::string idempotencyHeader = "Idempotency-Key";

    Duration timeout = 30s;
    std::optional<Duration> deadline;
    std::optional<Duration> runTime;
    std::optional<std::uint32_t> runAttempts;

    bool operator==(const Policy&) const = default;
};

} // namespace ratescope
