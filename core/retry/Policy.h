#pragma once

#include "core/base/Amount.h"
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

/// How attempts are spaced before any refusal makes them wait.
enum class Pacing : std::uint8_t { Off, Fixed, Headers, AwsAdaptive, Learned, Known };
constexpr auto namesOf(Pacing)
{
    return names("off", "fixed", "headers", "aws-adaptive", "learned", "known");
}

/// Opens when `failureShare` of at least `minimum` attempts within `window` have failed, and
/// lets one trial through after each `rest`.
struct BreakerSettings {
    bool enabled = false;
    double failureShare = 0.1;
    std::uint32_t minimum = 100;
    Duration window = 30s;
    Duration rest = 5s;

    bool operator==(const BreakerSettings&) const = default;
};

struct Policy {
    std::uint32_t attempts = 5;
    Backoff backoff;
    HintUse hintUse = HintUse::Longer;
    Duration hintCeiling = 15min;

    StatusSet retryStatuses = StatusSet::parse("408, 429, 5xx");
    bool retryNetworkErrors = true;
    /// Retries timeouts even where other network errors are not.
    bool retryTimeouts = false;
    SignalScope signalScope = SignalScope::All;
    WriteRetries writes = WriteRetries::WhenSafe;
    std::string idempotencyHeader = "Idempotency-Key";

    Duration timeout = 30s;
    std::optional<Duration> deadline;
    std::optional<Duration> runTime;
    std::optional<std::uint32_t> runAttempts;
    Amounts runCosts;

    /// Tokens shared by all calls; see RetryBudget for the prices.
    std::optional<std::uint32_t> retryBudget;
    BreakerSettings breaker;
    /// One call's hint holds all calls.
    bool sharedPause = false;
    Pacing pacing = Pacing::Off;
    /// Of fixed pacing: attempts a second, and how many may leave together after a rest.
    Rate paceRate{10};
    std::uint32_t paceBurst = 1;

    bool operator==(const Policy&) const = default;
};

} // namespace ratescope
