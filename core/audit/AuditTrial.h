#pragma once

#include "core/audit/CallKeys.h"
#include "core/base/Names.h"
#include "core/base/Time.h"

#include <vector>

namespace ratescope {

/// What the scripted server does to every attempt of a call. Cases start in this order, and the
/// first that is retried with no hint is the one whose waits are measured.
enum class Case : std::uint8_t {
    Success,
    Unavailable,
    Throttled,
    HintInSeconds,
    ServerError,
    Dropped,
    RequestTimeout,
    HintAsDate,
    NotFound,
    BadRequest
};
constexpr auto namesOf(Case)
{
    return names("200", "503", "429", "429-seconds", "500", "dropped", "408", "429-date", "404",
                 "400");
}
inline constexpr std::size_t caseCount = namesOf(Case{}).size();

constexpr bool hasHint(Case kind)
{
    return kind == Case::HintInSeconds || kind == Case::HintAsDate;
}

/// One attempt, which was answered as it came.
struct SeenAttempt {
    Instant at;
    /// How long the answer told it to stay away.
    Duration asked{};
    CallKeys keys;
};

/// One run of the audited program, against one case.
struct AuditTrial {
    Case kind = Case::Success;
    /// For the first attempt, in a case that has one.
    Duration hint{};
    /// It is run for more waits, and says nothing of when the client gives up.
    bool isRepeat = false;
    Instant started;
    std::string method;
    std::vector<SeenAttempt> arrivals;
    /// To another method or path than the first. They get 200.
    std::uint32_t otherRequests = 0;
    /// When the audit cut it short.
    std::optional<Instant> stopped;
    std::optional<int> exitCode;

    bool wasRetried() const { return arrivals.size() > 1; }
    bool endedByItself() const { return !arrivals.empty() && exitCode && !stopped; }
    /// Before each retry. Each holds the delays of the client and the machine, so none is too
    /// short.
    std::vector<Duration> waits() const;
};

/// The first of each case stands at the case's own index. Repeats follow.
using Trials = std::vector<AuditTrial>;

/// A trial with no arrivals if the case was never started.
const AuditTrial& firstOf(const Trials& trials, Case kind);

} // namespace ratescope
