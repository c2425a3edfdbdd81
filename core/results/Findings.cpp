#include "core/results/Findings.h"

#include "core/base/Units.h"
#include "core/results/Breakdown.h"
#include "core/results/WasteFindings.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::uint64_t fewestToJudgeQuota = 5;
/// Another program's timer may start at the response's head, and may fire a tick early.
constexpr auto timerSlack = 20ms;
/// An achieved rate below this share of the asked one is worth saying.
constexpr double heldRate = 0.95;

constexpr std::string_view idempotencyAdvice =
    "If the API honours idempotency keys, retry writes with one (policy.writes).";

void addLimitFinding(std::vector<Finding>& findings, const Totals& totals, const RunNames& names)
{
    const auto refusals = refusalsByLimit(totals, names);
    if (refusals.size() < 2 || refusals[1].limit.empty())
        return;
    const auto& most = refusals.front();
    // Refusals of no known limit could all be the runner-up's.
    if (most.count > refusals[1].count + totals.refusalsByLimit.front())
        findings.push_back(
            {"most-refusals",
             fmt::format("The limit {} caused the most refusals: {} of {}.", printable(most.limit),
                         grouped(most.count), grouped(totals.count(Outcome::Throttled)))});
}

void addWireFindings(std::vector<Finding>& findings, const Totals& totals, const Progress& progress)
{
    if (const auto rates = rateShortfall(progress))
        findings.push_back(
            {"rate-not-held",
             fmt::format("The asked rate was not held: {} asked, {} achieved. The concurrency "
                         "limit, the policy or this machine kept calls back.",
                         describeRate(rates->asked), describeRate(rates->achieved))});
    if (const auto unknown = totals.count(Delivery::Unknown); unknown > 0) {
        const auto answered = totals.count(Delivery::Answered);
        findings.push_back(
            {"fate-unknown",
             fmt::format("{} got no answer, so the server saw between {} and {} requests.",
                         counted(unknown, "attempt"), grouped(answered),
                         grouped(answered + unknown))});
    }
    if (const auto copies = totals.count(Reason::Resent); copies > 0)
        findings.push_back(
            {"forced-copies", fmt::format("Qt sent {} again by itself after the connection closed. "
                                          "Each copy is counted as an attempt.",
                                          counted(copies, "request"))});
    if (const auto writes = totals.count(Reason::UnsafeWrite); writes > 0)
        findings.push_back(
            advising("writes-not-retried",
                     counted(writes, "write") +
                         " failed without a retry because the server may have carried it out.",
                     idempotencyAdvice));
}

} // namespace

std::optional<StartRates> rateShortfall(const Progress& progress)
{
    const double span = toSeconds(progress.lastStart);
    const auto started = static_cast<double>(progress.started);
    if (span <= 0 || started + 1 >= heldRate * progress.asked)
        return std::nullopt;
    return StartRates{{(progress.asked - 1) / span}, {(started - 1) / span}};
}

void Findings::add(const Attempt& attempt)
{
    watchHints(attempt);
    watchQuota(attempt);
    losses_.add(attempt);
    patterns_.add(attempt);
    if (attempt.reason == Reason::ClientGaveUp)
        settle(attempt);
}

void Findings::settle(const Attempt& attempt)
{
    if (attempt.reason != Reason::ClientGaveUp)
        return;
    promises_.erase(attempt.call);
    givenUpWhenThrottled_ += attempt.outcome == Outcome::Throttled ? 1 : 0;
}

void Findings::add(const RunEvent& event)
{
    retryAfterWasEpoch_ |= event.as<RunEvent::EpochRetryAfter>() != nullptr;
    if (const auto* doubt = event.as<RunEvent::Doubt>())
        doubt_ = std::max(doubt_.value_or(doubt->cause), doubt->cause);
    if (const auto* charges = event.as<RunEvent::Charges>())
        charges_ = *charges;
}

void Findings::watchHints(const Attempt& attempt)
{
    if (const auto promised = promises_.extract(attempt.call)) {
        const auto [end, limit] = promised.mapped();
        const bool early = attempt.sent < end;
        // One limit's hint promises nothing about another.
        const bool byAnother = limit != 0 && attempt.refusedBy != 0 && attempt.refusedBy != limit;
        retriesBeforeHint_ += early ? 1 : 0;
        retriesAfterHint_ += early ? 0 : 1;
        refusedAfterHint_ += !early && !byAnother && attempt.outcome == Outcome::Throttled ? 1 : 0;
    }
    const bool isWatched =
        attempt.reason == Reason::Undecided || attempt.reason == Reason::ClientRetried;
    if (attempt.hint && (attempt.wait || isWatched))
        promises_[attempt.call] = {attempt.ended() + *attempt.hint - (isWatched ? timerSlack : 0ms),
                                   attempt.refusedBy};
}

void Findings::watchQuota(const Attempt& attempt)
{
    if (attempt.quotaRemaining < 0)
        return;
    const float cost = std::ranges::max(attempt.costs);
    largestCost_ = std::max(largestCost_, cost);
    if (attempt.outcome == Outcome::Throttled && attempt.quotaRemaining >= 1) {
        ++refusedWithQuotaLeft_;
        if (attempt.refusedBy == 0 && largestCost_ > 0 && attempt.quotaRemaining >= largestCost_)
            ++refusedWithRoomForCost_;
    }
    if (attempt.outcome != Outcome::Success)
        return;
    ++acceptedWithQuota_;
    firstRemaining_ = firstRemaining_.value_or(attempt.quotaRemaining);
    remainingMoved_ |= attempt.quotaRemaining != *firstRemaining_;
    // An honest quota stands still too: at one call below its limit when it refills between
    // requests, and below one call when each refill is taken at once.
    const float taken = attempt.quotaLimit - attempt.quotaRemaining;
    remainingLooksRefilled_ = taken == 1 || (taken > 0 && taken <= std::ceil(cost)) ||
                              attempt.quotaRemaining < std::max(cost, 1.0F);
}

void Findings::addQuotaFindings(std::vector<Finding>& findings, const Totals& totals,
                                const RunNames& names) const
{
    const auto unexplained = names.units.empty() ? refusedWithQuotaLeft_ : refusedWithRoomForCost_;
    if (unexplained > 0)
        findings.push_back({"refused-with-quota-left",
                            fmt::format("Remaining was above zero on {}: the call costs more than "
                                        "that, another limit applies, or the header is wrong.",
                                        counted(unexplained, "refusal"))});
    if (acceptedWithQuota_ < fewestToJudgeQuota || remainingMoved_ || !firstRemaining_)
        return;
    // A quota that is always full refuses nothing, but a limit of another name may.
    const bool refusedWhileFull = totals.count(Outcome::Throttled) > 0 &&
                                  refusalsByLimit(totals, names).empty() &&
                                  *firstRemaining_ >= std::max(largestCost_, 1.0F);
    if (!remainingLooksRefilled_ || refusedWhileFull)
        findings.push_back({"remaining-did-not-fall",
                            fmt::format("Remaining did not fall: it stayed at {} over {}.",
                                        describeNumber(*firstRemaining_),
                                        counted(acceptedWithQuota_, "accepted request"))});
}

void Findings::addCallFindings(std::vector<Finding>& findings, const Totals& totals,
                               const Progress& progress) const
{
    if (doubt_)
        findings.push_back({"identical-calls",
                            "The client makes the same request for several calls. A repeat after a "
                            "failure counts as a retry here, though it may have been a new call."});
    if (charges_.charges > charges_.calls)
        findings.push_back(advising(
            "writes-repeated",
            fmt::format("The API carried out {} for {}, so retries repeated some.",
                        counted(charges_.charges, "write"), counted(charges_.calls, "call")),
            idempotencyAdvice));
    // A probe is refused on purpose.
    if (!totals.isOfProbe()) {
        addLossFindings(findings, losses_, totals, progress);
        if (givenUpWhenThrottled_ > 0)
            findings.push_back(
                {"lost-to-throttling",
                 fmt::format("The client gave up on {} while being throttled. Pacing "
                             "makes refusals rare, but only a retry can mend one.",
                             counted(givenUpWhenThrottled_, "call"))});
        patterns_.list(findings, totals);
        addWasteFindings(findings, totals);
    }
    if (retriesBeforeHint_ > 0)
        findings.push_back(
            advising("retried-before-hint",
                     fmt::format("The {} made {} before the server's hint had run out.",
                                 totals.count(Reason::ClientRetried) > 0 ? "client" : "policy",
                                 retriesOf(retriesBeforeHint_)),
                     "Wait as long as the server asks."));
    if (refusedAfterHint_ > 0)
        findings.push_back({"refused-after-hint",
                            fmt::format("The server refused {} of {} made after its own hint. The "
                                        "hint is too short, or other calls took the quota first.",
                                        grouped(refusedAfterHint_), retriesOf(retriesAfterHint_))});
}

std::vector<Finding> Findings::list(const Totals& totals, const Progress& progress,
                                    const RunNames& names) const
{
    std::vector<Finding> findings;
    const auto refusals = totals.count(Outcome::Throttled);
    if (doubt_ == RunEvent::Doubt::Cause::OverlappingCalls)
        findings.push_back(
            {"grouping-is-a-guess",
             "Identical calls overlapped, so the grouping of attempts into calls is a guess. The "
             "waits may be wrong, more calls may have failed, and no finding rests on them. An "
             "Idempotency-Key header or a different URL for each call would tell them apart."});
    else
        addCallFindings(findings, totals, progress);
    addLimitFinding(findings, totals, names);
    if (retryAfterWasEpoch_)
        findings.push_back(
            {"retry-after-is-epoch",
             "Retry-After held an epoch time, where HTTP allows a delay or a date. RateScope read "
             "it as that time; most clients would wait for decades."});
    if (totals.refusalsWithoutHint > 0)
        findings.push_back(
            {"no-hint",
             fmt::format("{} of {} came with no hint, so a client has to guess how long to wait.",
                         grouped(totals.refusalsWithoutHint), counted(refusals, "refusal"))});
    addQuotaFindings(findings, totals, names);
    addWireFindings(findings, totals, progress);
    return findings;
}

} // namespace ratescope
