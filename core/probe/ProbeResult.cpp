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

const ProbedLimit* ProbeResult::binding() const
{
    if (verdict != ProbeVerdict::Limited || limits.empty())
        return nullptr;
    return &*std::ranges::min_element(limits, {}, [](const ProbedLimit& found) {
        return sustainedRate(found.limit.rule).value_or(Rate{unbounded}).perSecond /
               found.costPerCall;
    });
}

std::optional<SustainedRate> ProbeResult::sustained() const
{
    const auto* found = binding();
    if (!found && verdict == ProbeVerdict::Limited && diagnosis.queueing)
        return SustainedRate{diagnosis.queueing->rate.middle(), diagnosis.queueing->rate};
    const auto rate = found ? sustainedRate(found->limit.rule) : std::nullopt;
    if (!rate)
        return std::nullopt;
    Range range = Range::exactly(unbounded);
    for (const auto& each : limits) {
        if (!each.rate.empty())
            range = {std::min(range.low, each.rate.low / each.costPerCall),
                     std::min(range.high, each.rate.high / each.costPerCall)};
    }
    return SustainedRate{std::clamp(rate->perSecond / found->costPerCall, range.low, range.high),
                         range};
}

std::optional<Algorithm> ProbeResult::algorithm() const
{
    if (const auto* found = binding())
        return found->limit.rule.algorithm;
    if (areOneRule(diagnosis.candidates))
        return diagnosis.candidates.front().algorithm;
    if (verdict == ProbeVerdict::Limited && diagnosis.queueing)
        return queueAlgorithm;
    return std::nullopt;
}

std::optional<Limit> ProbeResult::limit() const
{
    const auto* found = binding();
    if (!found)
        return std::nullopt;
    auto hinted = found->limit;
    if (hinted.hint == HintStyle::None)
        hinted.hint = headers.styleOf(*found);
    return hinted;
}

ProbedLimit probedLimitOf(const Diagnosis& diagnosis)
{
    const auto& first = diagnosis.candidates.front();
    ProbedLimit found{.limit = {.rule = estimateOf(first), .source = LimitSource::Measured},
                      .capacity = first.capacity,
                      .lockOut = diagnosis.lockOut.value_or(Range::nothing()),
                      .countsRefusals = first.countsRefusals,
                      .alignment = first.alignment};
    for (const auto& candidate : diagnosis.candidates) {
        found.rate.include(candidate.rate);
        found.window.include(candidate.window);
        if (&candidate != &first)
            found.alike.push_back(candidate.algorithm);
    }
    if (diagnosis.lockOut)
        found.limit.lockOut =
            std::chrono::ceil<std::chrono::milliseconds>(fromSeconds(found.lockOut.middle()));
    return found;
}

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
    ProbeFindings findings{.diagnosis = diagnose(traceOf(read), {FitEffort::thorough})};
    const auto& diagnosis = findings.diagnosis;
    if (areOneRule(diagnosis.candidates) && spansWindows(diagnosis) &&
        isTight(diagnosis.candidates.front(), diagnosis.blur))
        findings.limits = {probedLimitOf(diagnosis)};
    return resultOf(read, std::move(findings), ProbeEnding::Explained, {});
}

} // namespace ratescope
