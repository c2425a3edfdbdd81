#include "core/algorithms/Description.h"
#include "core/limits/LimitText.h"
#include "core/probe/Answer.h"
#include "core/probe/Report.h"
#include "core/probe/diagnosis/Precision.h"

namespace ratescope {
namespace {

template <class Value>
Json orNull(const std::optional<Value>& value)
{
    return value ? Json(*value) : Json();
}

template <class Enum>
Json nameOrNull(const std::optional<Enum>& value)
{
    return value ? Json(nameOf(*value)) : Json();
}

Json measureJson(double estimate, Range range)
{
    if (range.empty())
        return {};
    return {{"estimate", std::clamp(estimate, range.low, range.high)},
            {"low", range.low},
            {"high", range.high < unbounded ? Json(range.high) : Json()}};
}

Json numbersJson(const ProbedLimit& found)
{
    const auto& rule = found.limit.rule;
    Json capacity;
    if (!found.capacity.empty()) {
        capacity = {{"estimate", rule.capacity},
                    {"low", std::llround(found.capacity.low)},
                    {"high", std::llround(found.capacity.high)}};
    }
    return {
        {"rate_per_s", measureJson(sustainedRate(rule).value_or(Rate{}).perSecond, found.rate)},
        {"capacity", capacity},
        {"window_s",
         hasWindow(rule.algorithm) ? measureJson(toSeconds(rule.window), found.window) : Json()},
    };
}

/// The estimates are the first candidate's; the bounds hold them all.
ProbedLimit hullOf(std::span<const Candidate> candidates)
{
    ProbedLimit hull{.limit = {.statesAlgorithm = areOneRule(candidates)},
                     .capacity = Range::nothing()};
    for (const auto& candidate : candidates) {
        hull.rate.include(candidate.rate);
        hull.capacity.include(candidate.capacity);
        hull.window.include(candidate.window);
    }
    if (!candidates.empty()) {
        hull.limit.rule = estimateOf(candidates.front());
        hull.countsRefusals = candidates.front().countsRefusals;
        hull.alignment = candidates.front().alignment;
    }
    return hull;
}

Json limitJson(const ProbedLimit& found, const ProbeResult& result)
{
    const auto& limit = found.limit;
    const auto& description = descriptionOf(limit.rule.algorithm);
    const bool isNamed = limit.statesAlgorithm;
    Json json{{"algorithm", isNamed ? Json(nameOf(limit.rule.algorithm)) : Json()}};
    json.update(numbersJson(found));
    json.update({
        {"limit", formatLimit(modelOf(found, result))},
        {"counts_refusals",
         isNamed && description.canCountRefusals() ? orNull(found.countsRefusals) : Json()},
        {"alignment", isNamed && description.resetsAtOnce() ? nameOrNull(found.alignment) : Json()},
        {"lock_out_s", measureJson(toSeconds(limit.lockOut.value_or(0s)), found.lockOut)},
        {"restarts", limit.restarts},
        {"step_s", measureJson(toSeconds(limit.rule.step.value_or(0s)), found.step)},
    });
    return json;
}

Json limitsJson(const ProbeResult& result)
{
    const auto limits = limitsIn(result);
    Limits plain(limits.size());
    std::ranges::transform(limits, plain.begin(), &ProbedLimit::limit);
    const auto names = namesOfLimits(plain);
    auto all = Json::array();
    for (const auto& found : limits) {
        const auto& limit = found.limit;
        Json json{{"name", names[all.size()]},
                  {"unit", limit.unit.empty() ? "requests" : limit.unit},
                  {"on", limit.on},
                  {"source", nameOf(limit.source.value_or(LimitSource::Measured))},
                  {"tested", all.size() < result.limits.size()},
                  {"cost_per_call", found.costPerCall}};
        json.update(limitJson(found, result));
        all.push_back(json);
    }
    return all;
}

Json answerJson(const ProbeResult& result)
{
    const auto& diagnosis = result.diagnosis;
    const auto binding = bindingLimitOf(result);
    const auto sustained = sustainedRateOf(result);
    Json json{{"verdict", nameOf(result.verdict)}};
    json.update(limitJson(binding.value_or(hullOf(diagnosis.candidates)), result));
    const auto limits = limitsJson(result);
    json.update({
        {"limits", limits},
        {"sustained_rate_per_s",
         sustained ? measureJson(sustained->estimate, sustained->range) : Json()},
        {"held_s", result.held ? toSeconds(result.held->length) : 0},
        {"fastest_held_per_s",
         result.fastestHeld ? Json(result.fastestHeld->pace.perSecond) : Json()},
        {"unmeasured", result.unmeasured},
        {"refusal_status", result.refusalStatus != 0 ? Json(result.refusalStatus) : Json()},
        {"second_limit", limits.size() > 1 ? limits[1] : Json()},
        {"queueing", nullptr},
    });
    if (const auto& queue = diagnosis.queueing) {
        json["queueing"] = {{"rate_per_s", measureJson(queue->rate.middle(), queue->rate)},
                            {"longest_delay_s", toSeconds(queue->longestDelay)}};
    }
    if (!binding)
        json["limit"] = nullptr;
    if (!binding && sustained) {
        json["algorithm"] = nameOf(queueAlgorithm);
        json["rate_per_s"] = json["sustained_rate_per_s"];
    }

    json["headers"] = {{"truthful", orNull(result.headers.truthful())},
                       {"advertised_limit", orNull(result.headers.advertisedLimit)},
                       {"limit_is_true", orNull(result.headers.limitIsTrue)},
                       {"remaining_is_true", orNull(result.headers.remainingIsTrue)},
                       {"hints", nameOrNull(result.headers.hints)}};
    json["candidates"] = Json::array();
    std::vector<ProbedLimit> candidates;
    for (const auto& candidate : diagnosis.candidates)
        candidates.push_back(hullOf({&candidate, 1}));
    for (const auto& candidate : candidates.empty() ? result.limits : candidates) {
        Json entry{{"algorithm", nameOf(candidate.limit.rule.algorithm)}};
        entry.update(numbersJson(candidate));
        json["candidates"].push_back(entry);
    }
    return json;
}

Json checksJson(const std::vector<LimitCheck>& checks)
{
    Json json{{"passed", std::ranges::all_of(checks, &LimitCheck::passed)}};
    for (const auto& check : checks) {
        auto differences = Json::array();
        for (const auto difference : check.differences)
            differences.push_back(nameOf(difference));
        json["checks"].push_back({{"name", formatLimit(check.expected)},
                                  {"passed", check.passed()},
                                  {"differences", differences},
                                  {"detail", describeCheck(check)}});
    }
    return json;
}

} // namespace

Json jsonOf(const ProbeResult& result)
{
    auto json = result.checks.empty() ? answerJson(result) : checksJson(result.checks);
    json["spent"] = Json::object();
    for (const auto& [unit, value] : result.extent.spent)
        json["spent"][unit] = value;
    json.update({{"requests", result.extent.requests},
                 {"throttled", result.extent.refusals},
                 {"elapsed_s", toSeconds(result.extent.span)},
                 {"most_in_one_second", result.extent.mostInOneSecond},
                 {"most_at_once", result.extent.mostAtOnce},
                 {"ending", nameOf(result.ending)},
                 {"summary", headlineOf(result)},
                 {"details", detailsOf(result)}});
    return json;
}

} // namespace ratescope
