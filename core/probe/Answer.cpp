#include "core/probe/Answer.h"

#include "core/base/Units.h"
#include "core/limits/LimitText.h"
#include "core/probe/Report.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Trace.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Refusals that have lasted less long may be any ordinary limit's.
constexpr Duration shortestShutOut = 5s;

/// Of such calls, a window holds only whole ones.
Range callsPerSecond(const ProbedLimit& found, Range rate)
{
    const auto& rule = found.limit.rule;
    const double calls = rule.capacity / found.costPerCall;
    const bool isRounded = !found.limit.unit.empty() && hasWindow(rule.algorithm) && calls >= 1;
    const double share = (isRounded ? std::floor(calls) : calls) / rule.capacity;
    return found.rate.empty() ? Range::exactly(unbounded)
                              : Range{rate.low * share, rate.high * share};
}

double likeliestCallsPerSecond(const ProbedLimit& found)
{
    const auto rate = sustainedRate(found.limit.rule).value_or(Rate());
    return callsPerSecond(found, Range::exactly(rate.perSecond)).low;
}

/// The rule with its capacity and rate from one end of their ranges.
LimiterSpec ruleAt(const ProbedLimit& found, double Range::*end)
{
    auto limit = found.limit;
    auto& rule = limit.rule;
    rule.capacity =
        static_cast<std::uint32_t>(std::clamp<double>(found.capacity.*end, 1, maxCapacity));
    if (found.rate.width() > 0) {
        rule.rate = std::clamp(Rate{found.rate.*end}, slowestRate, fastestRate);
        rule.window =
            std::clamp<Duration>(fromSeconds(rule.capacity / rule.rate.perSecond), 1ms, maxWindow);
    }
    // Through its text, so that it is the same after the profile has been saved and read.
    return parseLimit(formatLimit(limit)).rule;
}

bool isWholeAnswer(const ProbeResult& result)
{
    return result.verdict == ProbeVerdict::Limited ||
           (result.extent.refusals == 0 && result.ending != ProbeEnding::Running);
}

/// An even pace with no burst, rounded down to a rate that reads well.
Limit limitOfPace(Rate pace)
{
    constexpr double leastCount = 10;
    const double seconds = std::ceil(leastCount / pace.perSecond);
    return {.rule = {.algorithm = queueAlgorithm,
                     .capacity = 1,
                     .rate = {std::floor(pace.perSecond * seconds) / seconds}}};
}

} // namespace

std::vector<ProbedLimit> limitsIn(const ProbeResult& result)
{
    auto limits = result.limits;
    for (const auto& advertised : result.advertised) {
        const auto isIt = [&](const ProbedLimit& found) {
            return areOneLimit(found.limit, advertised.limit);
        };
        if (limits.size() < maxLimits && std::ranges::none_of(result.limits, isIt))
            limits.push_back(advertised);
    }
    // Each request of a job may have its own quota of the same name.
    for (auto found = limits.begin(); found != limits.end(); ++found) {
        const auto hasName = [&](const ProbedLimit& other) {
            return other.limit.name == found->limit.name;
        };
        if (std::any_of(limits.begin(), found, hasName))
            found->limit.name.clear();
    }
    return limits;
}

std::optional<ProbedLimit> bindingLimitOf(const ProbeResult& result)
{
    const auto limits = limitsIn(result);
    if (result.verdict != ProbeVerdict::Limited || limits.empty())
        return std::nullopt;
    return std::ranges::min(limits, {}, likeliestCallsPerSecond);
}

std::optional<SustainedRate> sustainedRateOf(const ProbeResult& result)
{
    const auto binding = bindingLimitOf(result);
    const auto& queue = result.diagnosis.queueing;
    if (!binding && queue && result.verdict == ProbeVerdict::Limited)
        return SustainedRate{queue->rate.middle(), queue->rate};
    if (!binding || binding->rate.empty())
        return std::nullopt;
    auto range = Range::exactly(unbounded);
    for (const auto& found : limitsIn(result)) {
        const auto calls = callsPerSecond(found, found.rate);
        range = {std::min(range.low, calls.low), std::min(range.high, calls.high)};
    }
    return SustainedRate{std::clamp(likeliestCallsPerSecond(*binding), range.low, range.high),
                         range};
}

Limit modelOf(const ProbedLimit& found, const ProbeResult& result)
{
    auto limit = found.limit;
    limit.hint = result.headers.styleOf(found);
    limit.source.reset();
    return limit;
}

Limits modelsOf(const ProbeResult& result)
{
    Limits models;
    for (const auto& found : isWholeAnswer(result) ? limitsIn(result) : std::vector<ProbedLimit>())
        models.push_back(modelOf(found, result));
    return models;
}

std::optional<FoundLimit> foundLimitOf(const ProbeResult& result)
{
    const auto models = modelsOf(result);
    if (result.verdict != ProbeVerdict::Limited && models.empty())
        return std::nullopt;
    // Time spent in the limiter's queue is not the API's own.
    const auto latency =
        latencyQuantile(result.trace, Admission::Accepted, result.diagnosis.queueing ? 0 : 0.5);
    FoundLimit found{
        .latency = std::chrono::ceil<std::chrono::milliseconds>(latency),
        .summary = fmt::format("{} {}", headlineOf(result), fmt::join(detailsOf(result), " "))};
    std::vector<KnownLimit> known;
    for (const auto& each : limitsIn(result)) {
        auto limit = models[known.size()];
        limit.source = each.limit.source.value_or(LimitSource::Measured);
        if (known.size() < result.limits.size())
            limit.tested =
                std::max(std::chrono::floor<std::chrono::seconds>(result.extent.span), 1s);
        known.push_back({limit, ruleAt(each, &Range::low), ruleAt(each, &Range::high)});
    }
    setKnownLimits(found, known);
    return found;
}

std::optional<Duration> timeWithoutRecovery(const ProbeResult& result)
{
    const auto streaks = streaksOf(result.trace);
    if (streaks.size() != 1 || streaks.front().recovery ||
        streaks.front().length(result.trace) < shortestShutOut)
        return std::nullopt;
    return streaks.front().length(result.trace);
}

std::span<const Candidate> openCandidatesOf(const ProbeResult& result)
{
    if (result.verdict == ProbeVerdict::Limited || timeWithoutRecovery(result))
        return {};
    return result.diagnosis.candidates;
}

std::vector<Adoptable> adoptablesOf(const ProbeResult& result)
{
    if (result.verdict != ProbeVerdict::Inconclusive || result.ending == ProbeEnding::Running)
        return {};
    Limits found;
    for (const auto& each : limitsIn(result))
        found.push_back(modelOf(each, result));
    std::vector<Adoptable> all;
    const auto offer = [&](std::string title, Limit limit) {
        all.emplace_back(Adoptable{std::move(title), found}).limits.push_back(std::move(limit));
    };
    if (const auto& held = result.fastestHeld; held && held->pace >= slowestRate)
        offer("The fastest pace held: " + describeRate(held->pace), limitOfPace(held->pace));
    for (const auto& candidate : openCandidatesOf(result))
        offer(titleOf(candidate.algorithm) + ": " + describeNumbers(candidate),
              {estimateOf(candidate)});
    return all;
}

} // namespace ratescope
