#include "core/export/code/CodeParts.h"
#include "core/retry/Decision.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// "status === 429 || (status >= 500 && status <= 599)"
std::string statusTest(const StatusSet& statuses, bool python)
{
    std::vector<std::string> tests;
    for (int status = 400; status < 600; ++status) {
        const int first = status;
        while (statuses.contains(status) && statuses.contains(status + 1))
            ++status;
        if (status > first)
            tests.push_back(python ? fmt::format("{} <= status <= {}", first, status)
                                   : fmt::format("(status >= {} && status <= {})", first, status));
        else if (statuses.contains(status))
            tests.push_back(fmt::format("status {} {}", python ? "==" : "===", status));
    }
    if (tests.empty())
        return python ? "False" : "false";
    return fmt::format("{}", fmt::join(tests, python ? " or " : " || "));
}

/// For an attempt with no response: in JavaScript whether it is retried, in Python whether not.
std::string networkTest(const Policy& policy, bool python)
{
    if (policy.retryNetworkErrors)
        return python ? " and _is_caused_by(error, ssl.CertificateError, CertificateError)"
                      : "!reply.permanent";
    if (policy.retryTimeouts)
        return python ? " and not isinstance(error, requests.Timeout)" : "reply.timedOut";
    return python ? "" : "false";
}

std::string growthOf(const Backoff& backoff, std::uint32_t attempts, bool python)
{
    const bool decorrelated = backoff.jitter == Jitter::Decorrelated;
    if (backoff.base == 0s || (!decorrelated && backoff.growth == Growth::Constant))
        return "";
    if (!decorrelated && backoff.growth == Growth::Linear)
        return " * n";
    const double factor = decorrelated ? 3 : backoff.factor;
    const std::string exponent = decorrelated ? "n" : "(n - 1)";
    // Python raises an error where a power outgrows a float.
    constexpr double mostDigits = 100;
    if (python && attempts * std::log10(factor) > mostDigits)
        return fmt::format(" * {} ** min({}, {:.0f})", factor, exponent,
                           mostDigits / std::log10(factor));
    return fmt::format(" * {} ** {}", factor, exponent);
}

} // namespace

std::string timeLiteral(Duration duration, bool python)
{
    return fmt::to_string(python ? toSeconds(duration) : toMilliseconds(duration));
}

void fillPolicy(Slots& slots, const Policy& policy, CodeTarget target)
{
    const bool python = target == CodeTarget::Python;
    const auto time = [&](std::optional<Duration> duration) {
        return duration ? timeLiteral(*duration, python) : "";
    };
    const auto& backoff = policy.backoff;
    slots.set("attempts", std::to_string(policy.attempts));
    slots.set("base", time(backoff.base));
    slots.set("cap", time(backoff.cap));
    slots.set("growth", growthOf(backoff, policy.attempts, python));
    const bool spreads = backoff.jitter == Jitter::Fixed || backoff.jitter == Jitter::Proportional;
    slots.flag(spreads ? "jitter-spread" : fmt::format("jitter-{}", nameOf(backoff.jitter)), true);
    slots.set("spread", backoff.jitter == Jitter::Fixed
                            ? time(backoff.jitterTime)
                            : fmt::format("wait * {}", backoff.jitterShare));

    const bool hints = policy.hintUse != HintUse::Ignore;
    const bool onlyPositive = policy.hintUse == HintUse::PreferPositive;
    slots.flag("hints", hints);
    slots.flag("zero-hints", !onlyPositive);
    slots.flag("all-signals", policy.signalScope == SignalScope::All);
    const bool known = policy.pacing == Pacing::Known;
    slots.flag("known", known);
    slots.flag("reads-quotas", known || policy.signalScope == SignalScope::All);
    slots.flag("reads-signals", hints || known || policy.signalScope == SignalScope::All);
    slots.flag("has-ceiling", hints || known);
    // A reset in the current second may lie anywhere within it.
    slots.set("zero-reset", time(onlyPositive ? 0s : 1s));
    slots.set("hint-ceiling", time(policy.hintCeiling));
    slots.set("positive", !onlyPositive ? "" : python ? " or None" : " || null");
    slots.set("longer", policy.hintUse != HintUse::Longer ? ""
                        : python                          ? " and hint >= wait"
                                                          : " && hint >= next.waitMs");

    slots.set("statuses", statusTest(policy.retryStatuses, python));
    slots.set("network", networkTest(policy, python));
    slots.flag("retries-network", policy.retryNetworkErrors);
    slots.flag("safe-writes", policy.writes == WriteRetries::WhenSafe);
    slots.flag("keyed-writes", policy.writes == WriteRetries::WithKey);
    slots.flag("uuid", policy.writes == WriteRetries::WithKey);
    slots.set("key-header", stringLiteral(policy.idempotencyHeader));
    slots.set("key-header-lowered", stringLiteral(lowered(policy.idempotencyHeader)));
    slots.flag("lowers-names",
               target != CodeTarget::Fetch || policy.writes == WriteRetries::WithKey);

    const bool ends = policy.deadline || policy.runTime;
    slots.set("timeout", target == CodeTarget::AppsScript ? "" : time(policy.timeout));
    slots.set("deadline", time(policy.deadline));
    slots.set("run-time", time(policy.runTime));
    slots.flag("ends", ends);
    slots.set("ends-at", !policy.runTime ? "Date.now() + POLICY.deadlineMs"
                         : !policy.deadline
                             ? "runEndsAt"
                             : "Math.min(Date.now() + POLICY.deadlineMs, runEndsAt)");
    slots.set("attempt-time",
              ends ? "Math.ceil(Math.max(Math.min(POLICY.timeoutMs, call.endsAt - Date.now()), 1))"
                   : "Math.ceil(POLICY.timeoutMs)");

    const bool paces = policy.pacing == Pacing::Fixed;
    const bool pauses = policy.sharedPause && hints;
    slots.set("pace", paces ? fmt::to_string(policy.paceRate.perSecond) : "");
    slots.set("pace-burst", std::to_string(policy.paceBurst));
    slots.set("retry-budget", policy.retryBudget ? std::to_string(*policy.retryBudget) : "");
    slots.flag("shared-pause", pauses);
    const bool holds = paces || pauses;
    slots.flag("holds", holds);
    slots.flag("waits-turn", holds || known);
    slots.set("plus-hold",
              std::string(holds ? " + holdMs()" : "") + (known ? " + demand.holdMs()" : ""));
    const auto heldWait = [&](const std::string& wait) {
        std::vector waits{wait};
        if (holds)
            waits.emplace_back(python ? "_next_turn() - time.monotonic()" : "holdMs()");
        if (known)
            waits.emplace_back(python ? "self.demand.hold()" : "call.demand.holdMs()");
        return waits.size() == 1
                   ? wait
                   : fmt::format("{}({})", python ? "max" : "Math.max", fmt::join(waits, ", "));
    };
    slots.set("hop-wait", heldWait(python ? "wait" : "waitMs"));
    slots.set("next-wait", heldWait(python ? "wait" : "next.waitMs"));
    slots.flag("shares-state", holds || policy.retryBudget || policy.runTime);
}

void fillRedirects(Slots& slots, Redirects redirects)
{
    slots.flag("redirects", redirects != Redirects::None);
    slots.flag("any-origin", redirects == Redirects::Any);
    slots.set("most-hops", std::to_string(maxRedirects));
}

} // namespace ratescope
