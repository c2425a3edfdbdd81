#include "core/probe/stages/StatedFit.h"

#include "core/algorithms/Description.h"
#include "core/base/Units.h"
#include "core/limits/LimitWords.h"
#include "core/probe/diagnosis/Diagnosis.h"
#include "core/probe/diagnosis/Precision.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Servers round, and read coarse clocks.
constexpr double tolerance = 0.01;
/// Slow replies blur a short window, which may double that.
constexpr double errorInLatencies = 5;
/// Replicas that share the requests unevenly begin to refuse before their sum is reached.
constexpr double leastMultiple = 1.7;
/// Limiters that are together this much less likely than the likeliest model have no say.
constexpr double negligible = 0.08;
/// Those drawn from a model are a sample, which may stop short of its ends by this factor.
constexpr double beyondSample = 1.06;
/// With less of a model's weight, those that count refusals fit only by chance.
constexpr double leastShareCounting = 0.3;
/// An upper bound this far above the lower one says nothing.
constexpr double vagueFactor = 4;

std::string describeRates(Range rates)
{
    return rates.high > vagueFactor * rates.low
               ? "it allows at least " + describeRate({rates.low})
               : fmt::format("it allows between {} and {}", describeRate({rates.low}),
                             describeRate({rates.high}));
}

/// With room for one request, every rule does.
bool actsAsBucket(const Candidate& candidate)
{
    return hasRate(candidate.algorithm) || candidate.capacity.high <= 1;
}

/// "100/min" says nothing of a bucket's burst.
Differences differencesOf(const Candidate& found, const Expectation& expected)
{
    Differences all;
    const auto& stated = expected.limit;
    const bool isBucket = actsAsBucket(found);
    if (!isBucket)
        compare(found.window, toSeconds(expected.window()), Difference::Shorter, Difference::Longer,
                all);
    else
        compare(found.rate, expected.callsPerSecond(), Difference::Lower, Difference::Higher, all);
    if (!isBucket || (all.empty() && stated.statesAlgorithm))
        compare(found.capacity, expected.calls(), Difference::Lower, Difference::Higher, all);
    if (all.empty())
        compare(found.rate, expected.callsPerSecond(), Difference::Lower, Difference::Higher, all);
    if (all.empty() && stated.statesAlgorithm && found.algorithm != stated.rule.algorithm)
        all.push_back(Difference::OtherAlgorithm);
    std::ranges::sort(all);
    return all;
}

double rateOf(const Hypothesis& hypothesis)
{
    return sustainedRate(hypothesis.spec).value_or(Rate()).perSecond;
}

/// A candidate's ranges are sure but loose. This narrows them to the limiters that were found to
/// fit, and to those that count refusals only if they are not much the less likely.
void keepToWitnesses(Candidate& candidate)
{
    auto& all = candidate.hypotheses;
    const auto counts = [](const Hypothesis& h) { return h.spec.countsRefusals; };
    double counting = 0;
    for (const auto& hypothesis : all)
        counting += counts(hypothesis) ? hypothesis.weight : 0;
    if (counting < leastShareCounting * candidate.weight())
        std::erase_if(all, counts);
    auto capacities = Range::nothing();
    auto rates = Range::nothing();
    for (const auto& hypothesis : all) {
        capacities.include(Range::exactly(hypothesis.spec.capacity));
        rates.include({rateOf(hypothesis) / beyondSample, rateOf(hypothesis) * beyondSample});
    }
    candidate.capacity = hasRate(candidate.algorithm) ? candidate.capacity : capacities;
    candidate.rate = {std::max(candidate.rate.low, rates.low),
                      std::min(candidate.rate.high, rates.high)};
}

/// Two windows of evidence leave a few flukes with a far other rate, which are cut off. What was
/// stated is never taken for one.
void dropFlukes(Candidate& candidate, double least, double statedRate)
{
    auto all = candidate.hypotheses;
    std::ranges::sort(all, {}, rateOf);
    const Range stated{statedRate / beyondSample, statedRate * beyondSample};
    const auto firstOfWeight = [&](auto from, auto to) {
        double passed = 0;
        return rateOf(*std::find_if(from, to - 1, [&](const Hypothesis& h) {
            return (passed += h.weight) >= least || stated.holds(rateOf(h));
        }));
    };
    auto& rate = candidate.rate;
    rate = {std::max(rate.low, firstOfWeight(all.begin(), all.end()) / beyondSample),
            std::min(rate.high, firstOfWeight(all.rbegin(), all.rend()) * beyondSample)};
    candidate.window = {std::max(candidate.window.low, candidate.capacity.low / rate.high),
                        std::min(candidate.window.high, candidate.capacity.high / rate.low)};
}

/// A candidate's ranges can hold the stated numbers for the sake of a few flukes.
double shareAsStated(std::span<const Candidate> candidates, const Expectation& expected)
{
    const Range rates{expected.callsPerSecond() / beyondSample,
                      expected.callsPerSecond() * beyondSample};
    const Range calls{expected.calls() * (1 - tolerance), expected.calls() * (1 + tolerance)};
    double all = 0;
    double asStated = 0;
    for (const auto& candidate : candidates) {
        all += candidate.weight();
        for (const auto& one : candidate.hypotheses) {
            if (rates.holds(rateOf(one)) &&
                (actsAsBucket(candidate) || calls.holds(one.spec.capacity)))
                asStated += one.weight;
        }
    }
    return asStated / all;
}

} // namespace

void compare(Range found, double expected, Difference under, Difference over, Differences& all)
{
    if (found.high < expected * (1 - tolerance))
        all.push_back(under);
    else if (found.low > expected * (1 + tolerance))
        all.push_back(over == Difference::Higher && found.low >= leastMultiple * expected
                          ? Difference::Multiplied
                          : over);
}

std::vector<Candidate> limitersBehind(const Expectation& expected, Trace trace, Start start)
{
    const FitEffort effort{.detail = FitEffort::thorough,
                           .supposesEarlierUse = start == Start::PartlySpent,
                           .checksEach = true};
    auto diagnosis = diagnose(trace, effort);
    // A lock-out would let a small bucket pass for any window.
    auto candidates =
        (diagnosis.lockOut ? diagnosePlainly(trace, effort) : std::move(diagnosis)).candidates;
    std::erase_if(candidates, [](const Candidate& c) { return limitsConcurrency(c.algorithm); });
    // The debt of a bucket that counts refusals would do so too.
    const auto runsUpDebt = [](const Candidate& c) {
        return hasRate(c.algorithm) && c.countsRefusals == true;
    };
    if (!std::ranges::all_of(candidates, runsUpDebt))
        std::erase_if(candidates, runsUpDebt);
    std::ranges::for_each(candidates, keepToWitnesses);
    std::ranges::sort(candidates, std::greater(), &Candidate::weight);
    const double least = candidates.empty() ? 0 : negligible * candidates.front().weight();
    const auto likeliest = candidates.empty() ? Algorithm{} : candidates.front().algorithm;
    std::erase_if(candidates, [&](const Candidate& c) {
        const bool isAsStated =
            spreadOf(c.rate) < widestError && differencesOf(c, expected).empty();
        const bool mimics = descriptionOf(c.algorithm).mimicsOthers && c.algorithm != likeliest;
        return !isAsStated && (c.weight() < least || mimics);
    });
    for (auto& candidate : candidates)
        dropFlukes(candidate, std::min(least, candidate.weight() / 4), expected.callsPerSecond());
    return candidates;
}

LimitCheck judgeAmong(std::span<const Candidate> candidates, const Expectation& expected,
                      Trace trace)
{
    const double blurred = errorInLatencies *
                           toSeconds(latencyQuantile(trace, Admission::Accepted, 0.5)) /
                           toSeconds(expected.window());
    const double error = std::clamp(blurred, widestError, 2 * widestError);
    auto rates = Range::nothing();
    for (const auto& candidate : candidates)
        rates.include(candidate.rate);

    const auto stated = std::ranges::find_if(
        candidates, [&](const Candidate& c) { return differencesOf(c, expected).empty(); });
    const auto& likeliest = candidates.front();
    const auto areWithin = [&](Range found, double share) {
        return found.low >= expected.callsPerSecond() / (1 + share) &&
               found.high <= expected.callsPerSecond() / (1 - share);
    };
    const bool isLikely =
        shareAsStated(candidates, expected) >= negligible || areWithin(rates, widestError / 2);
    if (stated != candidates.end() && isLikely && areWithin(stated->rate, error)) {
        const auto burst = hasRate(stated->algorithm) && stated->capacity.high > 1
                               ? ", in bursts of up to " + grouped(estimateOf(*stated).capacity)
                               : "";
        return {expected.limit, {}, "it refused and recovered as that limit would" + burst};
    }
    const bool isVague = spreadOf(likeliest.rate) > widestError;
    if (stated != candidates.end() || (isVague && rates.holds(expected.callsPerSecond())))
        return {expected.limit, {Difference::Unknown}, describeRates(rates)};
    auto rule = estimateOf(likeliest);
    rule.countsRefusals = false;
    const Limit seen{.rule = rule, .statesAlgorithm = hasRate(rule.algorithm)};
    return {expected.limit, differencesOf(likeliest, expected),
            isVague ? describeRates(rates) : "it allows about " + describeLimit(seen)};
}

} // namespace ratescope
