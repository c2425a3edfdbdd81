#pragma once

#include "core/http/Protocol.h"
#include "core/signals/Signals.h"

namespace ratescope {

/// Why no whole response came.
enum class Fault : std::uint8_t {
    None,
    NameNotFound,
    Refused,
    Unreachable,
    Certificate,
    Handshake,
    Proxy,
    Timeout,
    Dropped,
    CutShort,
    Unreadable,
    /// A response that this Qt cannot read, however often it is fetched.
    Unsupported,
    Stopped,
    // Of a watched client: it closed its connection first, or RateScope could not take its request.
    ClientLeft,
    NotPassedOn,
};
constexpr auto namesOf(Fault)
{
    return names("none", "name-not-found", "refused", "unreachable", "certificate", "handshake",
                 "proxy", "timeout", "dropped", "cut-short", "unreadable", "unsupported", "stopped",
                 "client-left", "not-passed-on");
}

/// Whether the server saw the request.
enum class Delivery : std::uint8_t { Answered, Unknown, Unsent };
constexpr auto namesOf(Delivery)
{
    return names("answered", "unknown", "unsent");
}

/// What put the request on the wire. Only recordings of 0.2 and earlier hold forced copies.
enum class Cause : std::uint8_t { Policy, Redirect, ForcedCopy };
constexpr auto namesOf(Cause)
{
    return names("policy", "redirect", "forced-copy");
}

/// What was decided after an attempt, and why. Of a watched client, only what it was seen to do.
enum class Reason : std::uint8_t {
    Succeeded,
    // Another attempt follows.
    Backoff,
    BackoffOverHint,
    HintIgnored,
    Hint,
    ClientRetried,
    NewToken,
    Redirected,
    /// See Cause::ForcedCopy.
    Resent,
    // The call has failed.
    Permanent,
    RedirectNotFollowed,
    TooManyRedirects,
    NotRetried,
    ServerForbadeRetry,
    UnsafeWrite,
    Exhausted,
    HintOverCeiling,
    HintPastDeadline,
    Deadline,
    ClientGaveUp,
    RetryBudget,
    // The run ended before the call could.
    RunTime,
    RunAttempts,
    RunCost,
    Stopped,
    // A probe's request: a refusal is a measurement, not a failure.
    Measured,
    /// A watched client has yet to show what it does next. See RunBatch::settled.
    Undecided,
};
constexpr auto namesOf(Reason)
{
    return names("succeeded", "backoff", "backoff-over-hint", "hint-ignored", "hint",
                 "client-retried", "new-token", "redirected", "resent", "permanent",
                 "redirect-not-followed", "too-many-redirects", "not-retried",
                 "server-forbade-retry", "unsafe-write", "exhausted", "hint-over-ceiling",
                 "hint-past-deadline", "deadline", "client-gave-up", "retry-budget", "run-time",
                 "run-attempts", "run-cost", "stopped", "measured", "undecided");
}

constexpr bool isRetry(Reason reason)
{
    return reason >= Reason::Backoff && reason <= Reason::NewToken;
}
constexpr bool continuesCall(Reason reason)
{
    return reason >= Reason::Backoff && reason <= Reason::Resent;
}
constexpr bool failsCall(Reason reason)
{
    return reason >= Reason::Permanent && reason <= Reason::RetryBudget;
}
constexpr bool isRunBudget(Reason reason)
{
    return reason >= Reason::RunTime && reason <= Reason::RunCost;
}

/// The units of cost that a run can keep, such as tokens, input tokens and output tokens.
inline constexpr std::size_t maxCostUnits = 3;

/// One request on the wire and the decision that followed it. Small and fixed in size.
struct Attempt {
    Instant sent;
    Duration latency{};
    /// From when it was due until it left: time lost in this machine, not at the server.
    Duration queued{};
    /// From the call's first attempt to the end of this one.
    Duration callTime{};
    MaybeDuration hint;
    /// Set when a retry follows.
    MaybeDuration wait;
    /// The advertised quota with room for the fewest such calls; negative when the server gave
    /// none.
    float quotaLimit = -1;
    float quotaRemaining = -1;
    /// Both count from 1.
    std::uint32_t call = 0;
    std::uint16_t number = 0;
    std::uint16_t attemptsLeft = 0;
    /// Zero when none came.
    std::uint16_t status = 0;
    Outcome outcome = Outcome::Success;
    Reason reason = Reason::Succeeded;
    Fault fault = Fault::None;
    Delivery delivery = Delivery::Answered;
    Cause cause = Cause::Policy;
    Protocol protocol = Protocol::Http1;
    /// RunNames has the words for these three. Zero for a refusal whose limit is not known.
    std::uint8_t refusedBy = 0;
    std::uint16_t request = 0;
    /// As the response stated, or else as expected. A refused attempt costs nothing.
    std::array<float, maxCostUnits> costs{};

    Instant ended() const { return sent + latency; }
    bool operator==(const Attempt&) const = default;
};

static_assert(sizeof(Attempt) <= 88);

} // namespace ratescope
