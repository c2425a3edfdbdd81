#include "core/results/WasteFindings.h"

#include "core/attempts/Wording.h"
#include "core/base/Units.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// In fewer attempts than this, a share says little.
constexpr std::uint64_t fewestForShares = 20;
constexpr double manyRefusals = 0.1;
constexpr double manyErrors = 0.05;
/// From here on, retries have at least doubled the traffic.
constexpr double stormAttemptsPerCall = 2;
/// Answers this much slower than the usual one, and slow enough to feel, stand out.
constexpr int slowFactor = 5;
constexpr Duration slowAnswer = 250ms;
constexpr std::size_t mostKindsOfLoss = 3;

bool isLostToThrottling(const Attempt& last)
{
    return last.reason == Reason::Exhausted && last.outcome == Outcome::Throttled &&
           last.number > 1;
}

bool hasFindingOfItsOwn(Reason reason)
{
    return reason == Reason::UnsafeWrite || reason == Reason::ClientGaveUp;
}

std::pair<const char*, std::string_view> causeAndAdviceFor(const Attempt& last)
{
    if (last.reason == Reason::Exhausted && last.number == 1)
        return {"the policy makes only one attempt", "Allow each call more attempts."};
    switch (last.reason) {
    case Reason::Exhausted:
        return {"the attempts ran out", "Let retries last longer: longer waits ride out an outage, "
                                        "and more attempts mend scattered errors."};
    case Reason::Permanent:
        return {"a retry cannot help", "Check the request and its credentials."};
    case Reason::NotRetried: return {"the policy does not retry that", ""};
    case Reason::ServerForbadeRetry: return {"the server said not to retry", ""};
    case Reason::HintOverCeiling:
        return {"the server asked for too long a wait",
                "Raise the hint ceiling, or come back when the quota is renewed."};
    case Reason::HintPastDeadline:
    case Reason::Deadline:
        return {"no retry fitted before the deadline", "Allow a later deadline."};
    case Reason::RetryBudget: return {"the retry budget was spent", ""};
    default: return {"the redirect was not followed to its end", ""};
    }
}

void addBudgetFinding(std::vector<Finding>& findings, const Totals& totals,
                      const Progress& progress)
{
    if (progress.unfinished() == 0 || totals.retries == 0)
        return;
    const auto undone = counted(progress.unfinished(), "call");
    if (progress.cutShort == Reason::RunTime)
        findings.push_back(
            {"budget-spent",
             fmt::format("The run's time ran out with {} undone. Its calls had waited {} in all.",
                         undone, describeDuration(totals.waited))});
    if (progress.cutShort == Reason::RunAttempts)
        findings.push_back(
            {"budget-spent",
             fmt::format("The run's {} were used up, {} of them by retries, with {} undone.",
                         counted(totals.attempts, "attempt"), grouped(totals.retries), undone)});
}

bool hasFinding(const std::vector<Finding>& findings, std::string_view id)
{
    return std::ranges::count(findings, id, &Finding::id) > 0;
}

} // namespace

std::string retriesOf(std::uint64_t count)
{
    return count == 1 ? "1 retry" : grouped(count) + " retries";
}

void addLossFindings(std::vector<Finding>& findings, const Losses& losses, const Totals& totals,
                     const Progress& progress)
{
    if (totals.retries > 0 && totals.count(Outcome::Success) == 0)
        return findings.push_back(
            advising("always-failed",
                     fmt::format("The endpoint failed every time, so {} only burned quota.",
                                 retriesOf(totals.retries)),
                     "Get one request to succeed before running the job."));

    std::uint64_t toThrottling = 0;
    std::vector<std::string> sentences;
    std::string_view advice;
    for (const auto& loss : losses.mostFirst()) {
        if (isLostToThrottling(loss.first)) {
            toThrottling += loss.calls;
        } else if (!hasFindingOfItsOwn(loss.first.reason) && sentences.size() < mostKindsOfLoss) {
            const auto [cause, remedy] = causeAndAdviceFor(loss.first);
            sentences.push_back(
                fmt::format("{} {} lost ({}), since {}.", counted(loss.calls, "call"),
                            loss.calls == 1 ? "was" : "were", describeResult(loss.first), cause));
            advice = advice.empty() ? remedy : advice;
        }
    }
    if (toThrottling > 0)
        findings.push_back(
            advising("lost-to-throttling",
                     counted(toThrottling, "call") + " ran out of attempts while being throttled.",
                     pacingAdvice));
    if (!sentences.empty())
        findings.push_back(
            advising("calls-lost", fmt::format("{}", fmt::join(sentences, " ")), advice));
    addBudgetFinding(findings, totals, progress);
}

void addWasteFindings(std::vector<Finding>& findings, const Totals& totals)
{
    if (totals.attempts < fewestForShares)
        return;
    const auto attempts = static_cast<double>(totals.attempts);
    const auto refusals = totals.count(Outcome::Throttled);
    const auto errors = totals.count(Outcome::Transient);
    const auto calls = std::max<std::uint64_t>(totals.calls, 1);
    const double perCall = static_cast<double>(calls + totals.retries) / static_cast<double>(calls);
    const bool isStorm = perCall >= stormAttemptsPerCall && !hasFinding(findings, "always-failed");
    // No piece of advice is given twice.
    const auto pacing = hasFinding(findings, "lost-to-throttling") ? "" : pacingAdvice;
    if (isStorm)
        findings.push_back(advising(
            "retry-storm",
            fmt::format("Retries multiplied the traffic: {} for {}, {} for each.",
                        counted(totals.attempts, "attempt"), counted(calls, "call"),
                        describeNumber(perCall)),
            refusals > errors
                ? pacing
                : "Longer waits, a retry budget or a breaker would spare an API that is down."));
    if (totals.throttledShare() >= manyRefusals && !(isStorm && refusals > errors))
        findings.push_back(advising(
            "many-refusals",
            fmt::format("{} of the attempts were refused.", describeShare(totals.throttledShare())),
            pacing));
    if (const double share = static_cast<double>(errors) / attempts;
        share >= manyErrors && !hasFinding(findings, "outage") &&
        !hasFinding(findings, "always-failed"))
        findings.push_back(
            {"many-errors",
             fmt::format("{} of the attempts met an error that may pass.", describeShare(share))});

    const auto usual = totals.latency.percentile(0.5);
    if (const auto slow = totals.latency.percentile(0.95);
        slow >= std::max(slowFactor * usual, slowAnswer))
        findings.push_back(
            {"slow-answers",
             fmt::format("One answer in twenty took {} or more, where the usual one took "
                         "{}. The API may queue requests in place of refusing them.",
                         describeDuration(slow), describeDuration(usual))});
}

} // namespace ratescope
