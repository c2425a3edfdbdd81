#include "core/probe/ProbeResult.h"

#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Trace.h"

#include <queue>

namespace ratescope {
namespace {

/// The budget counts a request until its answer, so a probe never quite reaches the rate allowed.
constexpr double nearlyAllOfRate = 0.9;

ProbeExtent extentOf(std::span<const Attempt> attempts, Trace trace)
{
    ProbeExtent extent{.requests = attempts.size()};
    std::priority_queue<Instant, std::vector<Instant>, std::greater<>> inFlight;
    for (const auto& seen : trace) {
        extent.refusals += seen.refused() ? 1 : 0;
        extent.accepted += seen.accepted() ? 1 : 0;
        extent.acceptedBeforeRefusal += seen.accepted() && extent.refusals == 0 ? 1 : 0;
        extent.span = std::max(extent.span, seen.ended - trace.front().sent);
        while (!inFlight.empty() && inFlight.top() <= seen.sent)
            inFlight.pop();
        inFlight.push(seen.ended);
        extent.mostAtOnce = std::max<std::uint64_t>(extent.mostAtOnce, inFlight.size());
    }
    std::vector<Instant> sent(attempts.size());
    std::ranges::transform(attempts, sent.begin(), &Attempt::sent);
    std::ranges::sort(sent);
    for (auto at = sent.begin(); at != sent.end(); ++at) {
        const auto within = std::lower_bound(at, sent.end(), *at + 1s) - at;
        extent.mostInOneSecond =
            std::max(extent.mostInOneSecond, static_cast<std::uint64_t>(within));
    }
    return extent;
}

/// A run cannot be tested afresh, so the rule must also be the only one to fit its first part, with
/// refusals left over to predict.
bool predictsItsOwnEnd(Trace trace, const Diagnosis& whole)
{
    const auto streaks = streaksOf(trace);
    if (!areOneRule(whole.candidates) || !isNear(whole.candidates.front(), whole.blur) ||
        !spansWindows(whole) || mayHideLockOut(whole) || streaks.size() < 2)
        return false;
    const auto part = diagnose(trace.first(streaks[streaks.size() * 3 / 4].first));
    return areOneRule(part.candidates) &&
           part.candidates.front().algorithm == whole.candidates.front().algorithm;
}

bool endedInTrouble(ProbeEnding ending)
{
    return ending >= ProbeEnding::Unauthorised && ending <= ProbeEnding::Failing;
}

ProbeVerdict verdictOf(const ProbeResult& result, const ProbeSettings& settings)
{
    if (endedInTrouble(result.ending) || result.incomplete)
        return ProbeVerdict::Inconclusive;
    if (!result.limits.empty())
        return ProbeVerdict::Limited;
    if (result.ending == ProbeEnding::Running || result.extent.refusals > 0)
        return ProbeVerdict::Inconclusive;
    if (const auto& queue = result.diagnosis.queueing; queue && !queue->maybeJustBusy)
        return ProbeVerdict::Limited;
    const bool spentBudget =
        result.ending == ProbeEnding::RequestBudget || result.ending == ProbeEnding::TimeBudget;
    const double allowed = std::min<double>(settings.maxRate.perSecond, settings.maxRequests);
    const bool reachedRate =
        static_cast<double>(result.extent.mostInOneSecond) >= std::floor(nearlyAllOfRate * allowed);
    return spentBudget && reachedRate && result.extent.accepted > 0 ? ProbeVerdict::NoneFound
                                                                    : ProbeVerdict::Inconclusive;
}

} // namespace

ProbeResult resultOf(std::span<const Attempt> attempts, ProbeFindings findings, ProbeEnding ending,
                     const ProbeSettings& settings)
{
    ProbeResult result;
    static_cast<ProbeFindings&>(result) = std::move(findings);
    result.ending = ending;
    result.trace = traceOf(attempts);
    result.extent = extentOf(attempts, result.trace);
    result.headers = checkHeaders(attempts, result);
    if (result.extent.refusals > 0) {
        const auto refusal = std::ranges::find(attempts, Outcome::Throttled, &Attempt::outcome);
        result.refusalStatus = refusal != attempts.end() ? refusal->status : 503;
    }
    result.verdict = verdictOf(result, settings);
    return result;
}

ProbeResult explainRun(std::span<const Attempt> attempts)
{
    std::vector<Attempt> read(attempts.begin(), attempts.end());
    if (read.size() > mostAttemptsExplained) {
        // Cut by the time sent, so that no request is missing from the part that is kept.
        std::ranges::stable_sort(read, {}, &Attempt::sent);
        read.resize(mostAttemptsExplained);
    }
    const auto trace = traceOf(read);
    ProbeFindings findings{.diagnosis = diagnose(trace, {FitEffort::thorough})};
    if (predictsItsOwnEnd(trace, findings.diagnosis))
        findings.limits = {probedLimitOf(findings.diagnosis)};
    return resultOf(read, std::move(findings), ProbeEnding::Explained, {});
}

} // namespace ratescope
