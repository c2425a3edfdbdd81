#include "core/attempts/Wording.h"

#include "core/base/Text.h"
#include "core/base/Units.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

struct ReasonWords {
    const char* brief;
    const char* sentence;
};

ReasonWords wordsFor(const Attempt& attempt)
{
    switch (attempt.reason) {
    case Reason::Succeeded: return {"done", "The call succeeded."};
    case Reason::Backoff:
        return {"wait {wait}", "Waits {wait}, by the policy's back-off; {left} left."};
    case Reason::BackoffOverHint:
        return {"wait {wait}", "Waits {wait}, since the back-off is longer than the server's hint "
                               "of {hint}; {left} left."};
    case Reason::HintIgnored:
        return {"wait {wait} (hint unused)", "Waits {wait}, by a policy that does not go by the "
                                             "server's hint of {hint}; {left} left."};
    case Reason::Hint:
        return {"wait {wait} (hint)",
                "Waits {wait}, since the server's hint was {hint}; {left} left."};
    case Reason::ClientRetried:
        return {"client waited {wait}", "The client came back after {wait}."};
    case Reason::ClientGaveUp:
        return {"failed: no retry seen", "The call failed: the client was not seen to try again."};
    case Reason::Undecided: return {"up to the client", "What follows is up to the client."};
    case Reason::NewToken:
        return {
            "repeat with a new token",
            "The OAuth 2 token was refused, so the call is repeated with a new one; {left} left."};
    case Reason::Redirected:
        if (attempt.wait)
            return {"wait {wait}, follow redirect",
                    "Waits {wait}, as the server asked, and then follows the redirect."};
        return {"follow redirect", "Follows the redirect."};
    case Reason::Resent:
        return {"re-sent by Qt", "The connection closed, and Qt sent the request again by itself."};
    case Reason::Permanent:
        return {"failed: permanent", "The call failed at once: a retry cannot help ({result})."};
    case Reason::RedirectNotFollowed:
        return {"failed: redirect", "The call failed: the redirect was not followed."};
    case Reason::TooManyRedirects:
        return {"failed: redirect loop", "The call failed: too many redirects."};
    case Reason::NotRetried:
        return {"failed: not retried",
                "The call failed: the policy does not retry this ({result})."};
    case Reason::ServerForbadeRetry:
        return {"failed: server said no", "The call failed: the server said not to retry."};
    case Reason::UnsafeWrite:
        return {"failed: unsafe to repeat",
                "The call failed: the server may have carried out this write, so it is not sent "
                "again without an idempotency key."};
    case Reason::Exhausted:
        return {"failed: exhausted",
                "The call is exhausted after {attempts}; the last error was {result}."};
    case Reason::HintOverCeiling:
        return {"failed: hint too long",
                "The call failed: the server's hint of {hint} is beyond the hint ceiling."};
    case Reason::HintPastDeadline:
        return {"failed: hint past deadline",
                "The call failed: the server's hint of {hint} is beyond the call's deadline."};
    case Reason::Deadline:
        return {"failed: deadline",
                "The call failed: no further attempt fits before its deadline."};
    case Reason::RetryBudget:
        return {"failed: retry budget", "The call failed: the retry budget is spent."};
    case Reason::RunTime:
        return {"out of run time",
                "The call is unfinished: no further attempt fits in the run's time budget."};
    case Reason::RunAttempts:
        return {"out of run attempts",
                "The call is unfinished: the run's budget of attempts is spent."};
    case Reason::RunCost:
        return {"out of run cost", "The call is unfinished: the run's budget of a cost is spent."};
    case Reason::Stopped: return {"stopped", "The call is unfinished: the run was stopped."};
    case Reason::Measured: break;
    }
    return {"measured", "A probe's request: its answer is a measurement, and is not retried."};
}

std::string_view wordsFor(Fault fault)
{
    constexpr auto words =
        names("", "name not found", "connection refused", "host unreachable",
              "certificate rejected", "TLS handshake failed", "proxy failed", "timeout",
              "connection dropped", "body cut short", "unreadable response",
              "response that Qt cannot read", "stopped", "client hung up", "not passed on");
    static_assert(words.size() == namesOf(Fault{}).size());
    return words[static_cast<std::size_t>(fault)];
}

std::string_view wordsFor(ProbeEnding ending)
{
    switch (ending) {
    case ProbeEnding::Settled: return "the answer is settled";
    case ProbeEnding::NothingToLearn: return "nothing more to learn";
    case ProbeEnding::NothingFits: return "no model fits";
    case ProbeEnding::RequestBudget: return "out of requests";
    case ProbeEnding::CostBudget: return "it has spent enough";
    case ProbeEnding::RefusalBudget: return "too many refusals";
    case ProbeEnding::TimeBudget: return "out of time";
    case ProbeEnding::LongHint: return "asked to wait too long";
    case ProbeEnding::Stopped: return "stopped";
    case ProbeEnding::Unauthorised: return "credentials refused";
    case ProbeEnding::Banned: return "perhaps banned";
    case ProbeEnding::Rejected: return "the request is rejected";
    case ProbeEnding::Unreachable: return "server not reached";
    case ProbeEnding::Failing: return "the server is failing";
    case ProbeEnding::Slowed: return "the server slowed down";
    case ProbeEnding::Running:
    case ProbeEnding::Explained: break;
    }
    return "done";
}

std::string fillIn(const char* pattern, const Attempt& attempt)
{
    return fmt::format(fmt::runtime(pattern),
                       fmt::arg("wait", describeDuration(attempt.wait.orZero())),
                       fmt::arg("hint", describeDuration(attempt.hint.orZero())),
                       fmt::arg("left", counted(attempt.attemptsLeft, "attempt")),
                       fmt::arg("attempts", counted(attempt.number, "attempt")),
                       fmt::arg("result", describeResult(attempt)));
}

struct EventWords {
    std::string operator()(const RunEvent::Edit& edit) const { return edit.changes; }

    std::string operator()(const RunEvent::MissedDeadline& missed) const
    {
        return fmt::format("call {} passed its deadline", missed.call);
    }

    std::string operator()(const RunEvent::EpochRetryAfter& /*seen*/) const
    {
        return "Retry-After is an epoch time";
    }

    std::string operator()(const RunEvent::Charges& made) const
    {
        return counted(made.charges, "charge") + " for " + counted(made.calls, "call");
    }

    std::string operator()(const RunEvent::ProbeEnd& end) const
    {
        return fmt::format("probe ended: {}", wordsFor(end.ending));
    }

    std::string operator()(const RunEvent::Doubt& doubt) const
    {
        return doubt.cause == RunEvent::Doubt::Cause::OverlappingCalls
                   ? "identical calls overlap: their grouping is a guess"
                   : "identical calls: a retry may be a new call";
    }

    std::string operator()(const RunEvent::CommandEnd& end) const
    {
        return fmt::format("the command ended with exit code {}", end.exitCode);
    }

    std::string operator()(const RunEvent::Hold& hold) const
    {
        constexpr auto words = names("paused", "breaker open", "quota spent", "shared pause",
                                     "waiting out the server's hint", "waiting for a token");
        return std::string(words[static_cast<std::size_t>(hold.cause)]);
    }

    std::string operator()(const RunEvent::Pace& /*pace*/) const { return "pace"; }

    std::string operator()(const RunEvent::Level& level) const
    {
        if (level.source == RunEvent::Level::Source::RetryBudget)
            return "retry budget";
        if (level.source == RunEvent::Level::Source::Advertised)
            return (level.limit.empty() ? "quota" : level.limit) + ", as advertised";
        return (level.limit.empty() ? "limiter" : level.limit) + "'s level";
    }
};

} // namespace

std::string describeResult(const Attempt& attempt)
{
    if (attempt.fault == Fault::None)
        return std::to_string(attempt.status);
    if (attempt.status == 0)
        return std::string(wordsFor(attempt.fault));
    return fmt::format("{}, {}", attempt.status, wordsFor(attempt.fault));
}

std::string describeResult(const Attempt& attempt, const RunNames& names)
{
    const auto limit = names.limitToTell(attempt);
    return describeResult(attempt) + (limit.empty() ? "" : ", refused by " + printable(limit));
}

std::string describeCall(const Attempt& attempt, const RunNames& names)
{
    const auto request = names.requestOf(attempt);
    return fmt::format("call {}{}", attempt.call,
                       request.empty() ? "" : " (" + printable(request) + ")");
}

std::string describeCosts(const Amounts& costs)
{
    constexpr double largestCount = 1e18;
    std::string text;
    for (const auto& [unit, value] : costs) {
        const bool isCount = value == std::floor(value) && value < largestCount;
        text +=
            fmt::format("{}{} {}", text.empty() ? "" : ", ",
                        isCount ? grouped(static_cast<std::uint64_t>(value)) : formatNumber(value),
                        printable(unit));
    }
    return text;
}

std::string describeNext(const Attempt& attempt)
{
    return fillIn(wordsFor(attempt).brief, attempt);
}

std::string explainDecision(const Attempt& attempt)
{
    return fillIn(wordsFor(attempt).sentence, attempt);
}

bool isWorthLogging(const Attempt& attempt)
{
    return continuesCall(attempt.reason) || failsCall(attempt.reason) ||
           attempt.reason == Reason::Undecided;
}

std::string explainAttempt(const Attempt& attempt, const RunNames& names)
{
    return fmt::format("{}, attempt {}: {}. {}", capitalised(describeCall(attempt, names)),
                       attempt.number, describeResult(attempt, names), explainDecision(attempt));
}

std::string logLine(const Attempt& attempt, const RunNames& names)
{
    return fmt::format("{:9.3f} s  {} attempt {}: {}. {}", toSeconds(attempt.ended()),
                       describeCall(attempt, names), attempt.number, describeResult(attempt, names),
                       explainDecision(attempt));
}

std::string describeEvent(const RunEvent& event)
{
    return std::visit(EventWords(), event.what);
}

} // namespace ratescope
