#include "core/probe/stages/Judging.h"

#include "core/algorithms/Description.h"
#include "core/base/Units.h"
#include "core/limits/LimitWords.h"
#include "core/probe/diagnosis/Diagnosis.h"
#include "core/probe/diagnosis/Places.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Rounding.h"
#include "core/probe/diagnosis/Trace.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Servers round, and read coarse clocks.
constexpr double tolerance = 0.01;
/// A check confirms nothing unless it rules out a window that is this much shorter or longer.
constexpr double widestError = 0.25;
/// Slow replies blur a short window, which may double that.
constexpr double errorInLatencies = 5;
/// Replicas that share the requests unevenly begin to refuse before their sum is reached.
constexpr double leastMultiple = 1.7;
/// Limiters that are together this much less likely than the likeliest model have no say.
constexpr double negligible = 0.08;
/// Those drawn from a model are a sample, which may stop short of its ends by this factor.
constexpr double beyondSample = 1.06;
constexpr double leastShareCounting = 0.3;
/// An upper bound this far above the lower one says nothing.
constexpr double vagueFactor = 4;
/// Of a check's four crowds. One may have been held up on its way.
constexpr int lateRefusalsToPass = 3;
/// Requests within this share of the window are one burst.
constexpr double oneBurst = 0.02;

using Differences = std::vector<Difference>;

/// Adds `under` or `over` unless the range holds what was expected.
void compare(Range found, double expected, Difference under, Difference over, Differences& all)
{
    if (found.high < expected * (1 - tolerance))
        all.push_back(under);
    else if (found.low > expected * (1 + tolerance))
        all.push_back(over == Difference::Higher && found.low >= leastMultiple * expected
                          ? Difference::Multiplied
                          : over);
}

std::string describeRates(Range rates)
{
    return rates.high > vagueFactor * rates.low
               ? "it allows at least " + describeRate({rates.low})
               : fmt::format("it allows between {} and {}", describeRate({rates.low}),
                             describeRate({rates.high}));
}

/// In calls a second. The trace has a refusal.
double rateAfterFirstRefusal(Trace trace)
{
    const Trace later(std::ranges::find_if(trace, &Observation::refused), trace.end());
    const auto time = std::max<Duration>(later.back().ended - later.front().sent, 1ms);
    return static_cast<double>(std::ranges::count_if(later, &Observation::accepted)) /
           toSeconds(time);
}

/// "100/min" says nothing of a bucket's burst.
Differences differencesOf(const Candidate& found, const Expectation& expected)
{
    Differences all;
    const auto& stated = expected.limit;
    // With room for one request, they all are.
    const bool isBucket = hasRate(found.algorithm) || found.capacity.high <= 1;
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

/// The limiters that would have answered as the API did, from the likeliest. One that is unlikely,
/// or mimics others, counts only if it is what was stated.
std::vector<Candidate> limitersBehind(const Expectation& expected, Trace trace)
{
    auto candidates =
        diagnose(trace, {.detail = FitEffort::thorough, .checksEach = true}).candidates;
    std::erase_if(candidates, [](const Candidate& c) { return limitsConcurrency(c.algorithm); });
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

/// The stated limit is confirmed if it fits, and nothing much faster or slower does. It differs if
/// every limiter that fits does.
LimitCheck judgeAmong(std::span<const Candidate> candidates, const Expectation& expected,
                      Trace trace)
{
    const double blurred = errorInLatencies *
                           toSeconds(latencyQuantile(trace, Admission::Accepted, 0.5)) /
                           toSeconds(expected.window());
    const double error = std::clamp(blurred, widestError, 2 * widestError);
    const Range near{expected.callsPerSecond() / (1 + error),
                     expected.callsPerSecond() / (1 - error)};
    auto rates = Range::nothing();
    for (const auto& candidate : candidates)
        rates.include(candidate.rate);

    const auto stated = std::ranges::find_if(
        candidates, [&](const Candidate& c) { return differencesOf(c, expected).empty(); });
    if (stated != candidates.end() && near.holds(rates.low) && near.holds(rates.high)) {
        const auto burst = hasRate(stated->algorithm)
                               ? ", in bursts of up to " + grouped(estimateOf(*stated).capacity)
                               : "";
        return {expected.limit, {}, "it refused and recovered as that limit would" + burst};
    }
    const auto& likeliest = candidates.front();
    const auto differences = stated == candidates.end() ? differencesOf(likeliest, expected)
                                                        : Differences{Difference::Unknown};
    if (stated != candidates.end() || spreadOf(likeliest.rate) > widestError)
        return {expected.limit,
                rates.holds(expected.callsPerSecond()) && spreadOf(likeliest.rate) > widestError
                    ? Differences{Difference::Unknown}
                    : differences,
                describeRates(rates)};
    auto rule = estimateOf(likeliest);
    rule.countsRefusals = false;
    return {expected.limit, differences,
            "it allows about " +
                describeLimit({.rule = rule, .statesAlgorithm = hasRate(rule.algorithm)})};
}

/// Takes a refusal just after an acceptance for that of a shorter limit, which was not stated.
std::vector<Observation> withEndsOfBurstsInDoubt(Trace trace, Duration window)
{
    std::vector doubted(trace.begin(), trace.end());
    Instant accepted{-forever};
    for (auto& seen : doubted) {
        accepted = seen.accepted() ? seen.ended : accepted;
        if (seen.refused() && seen.sent < accepted + scaled(window, oneBurst))
            seen.admission = Admission::Unknown;
    }
    return doubted;
}

/// For a server that no model describes, or that never gave any room back.
LimitCheck judgeByCounts(const Expectation& expected, Trace trace, const Streak& first)
{
    const auto count = [&](Admission admission) {
        return static_cast<double>(
            std::ranges::count(trace.first(first.recovery.value_or(trace.size())), admission,
                               &Observation::admission));
    };
    const double accepted = count(Admission::Accepted);
    LimitCheck check{expected.limit,
                     {},
                     "it refused after " +
                         counted(static_cast<std::uint64_t>(accepted), "request")};
    if (accepted == 0)
        return {expected.limit,
                {Difference::Unknown},
                "it refused at once, so the limit may have been spent before"};
    compare({accepted, accepted + count(Admission::Unknown)}, expected.calls(), Difference::Lower,
            Difference::Higher, check.differences);
    const auto closedFor = trace[first.last].sent - trace.front().sent;
    if (!first.recovery && closedFor > expected.window()) {
        check.differences.push_back(Difference::Longer);
        check.seen += ", and had no room again after " + describeDuration(closedFor);
    } else if (first.recovery) {
        // A first burst that is small may be a bucket's, and so may one that is a little large.
        const double rate = rateAfterFirstRefusal(trace);
        if (rate < (1 + widestError) * expected.callsPerSecond() &&
            check.differences != Differences{Difference::Multiplied})
            check.differences.clear();
        check.seen +=
            fmt::format(" and then allowed {}, as no single limiter would", describeRate({rate}));
    }
    if (check.differences.empty())
        check.differences = {Difference::Unknown};
    return check;
}

LimitCheck judgeUnrefused(const Expectation& expected, Trace trace)
{
    const auto accepted =
        static_cast<std::uint64_t>(std::ranges::count_if(trace, &Observation::accepted));
    const auto time = trace.empty() ? 0s : trace.back().ended - trace.front().sent;
    const double times = static_cast<double>(accepted) /
                         (expected.calls() + expected.callsPerSecond() * toSeconds(time));
    return {expected.limit,
            {times > 2                 ? Difference::Off
             : times > 1 + widestError ? Difference::Higher
                                       : Difference::Unknown},
            fmt::format("it accepted {} in {} and refused none", counted(accepted, "request"),
                        describeDuration(time))};
}

/// A queue shows its rate by when it answers, and is a bucket by what it accepts.
LimitCheck judgeQueue(const Expectation& expected, Range rate)
{
    LimitCheck check{
        expected.limit, {}, "it queues requests, and serves " + describeRate(roundestRateIn(rate))};
    compare(rate, expected.callsPerSecond(), Difference::Lower, Difference::Higher,
            check.differences);
    if (check.passed() && spreadOf(rate) > widestError / 2)
        check.differences = {Difference::Unknown};
    else if (check.passed() && expected.limit.statesAlgorithm &&
             !hasRate(expected.limit.rule.algorithm))
        check.differences = {Difference::OtherAlgorithm};
    return check;
}

LimitCheck judgeRate(const Expectation& expected, Trace trace)
{
    if (const auto queueing = findQueueing(trace); queueing && !queueing->maybeJustBusy)
        return judgeQueue(expected, queueing->rate);
    const auto streaks = streaksOf(trace);
    if (streaks.empty())
        return judgeUnrefused(expected, trace);
    if (!streaks.front().recovery || trace.front().refused())
        return judgeByCounts(expected, trace, streaks.front());

    const auto judged = [&](Trace part) -> std::optional<LimitCheck> {
        const auto candidates = limitersBehind(expected, part);
        return candidates.empty() ? std::nullopt
                                  : std::optional(judgeAmong(candidates, expected, part));
    };
    const auto passes = [](const std::optional<LimitCheck>& check) {
        return check && check->passed();
    };
    const auto whole = judged(trace);
    if (passes(whole))
        return *whole;
    // A slightly longer window could explain that too, so neither is claimed.
    if (const auto& last = streaks.back();
        streaks.size() > 1 && !last.recovery && passes(judged(trace.first(last.first))))
        return {
            expected.limit,
            {Difference::Unknown},
            fmt::format("it kept to that limit for {}, and then refused the rest. If the API has "
                        "a longer limit too, state both",
                        counted(static_cast<std::uint64_t>(
                                    std::ranges::count_if(trace, &Observation::accepted)),
                                "request"))};
    if (whole)
        return *whole;
    // With the ends of its bursts in doubt, a smooth refill can explain a higher limit too.
    const auto doubted = withEndsOfBurstsInDoubt(trace, expected.window());
    auto windows = limitersBehind(expected, doubted);
    std::erase_if(windows,
                  [](const Candidate& c) { return descriptionOf(c.algorithm).refillsSmoothly; });
    if (!windows.empty()) {
        if (auto check = judgeAmong(windows, expected, doubted); check.passed()) {
            check.seen += ", and a shorter limit refuses too";
            return check;
        }
    }
    return judgeByCounts(expected, trace, streaks.front());
}

/// The most accepted requests that were under way together, with `travel` off each end of each.
double mostTogether(Trace trace, Duration travel)
{
    std::ptrdiff_t most = 0;
    for (const auto& one : trace) {
        most = std::max(most, std::ranges::count_if(trace, [&](const Observation& other) {
                            return other.accepted() && other.sent <= one.sent &&
                                   one.sent + 2 * travel < other.ended;
                        }));
    }
    return static_cast<double>(most);
}

LimitCheck judgeUnrefusedCrowd(const Expectation& expected, Trace trace)
{
    // Without a refusal to show the travel, only requests that took long prove anything.
    constexpr Duration usualTravel = 5ms;
    const double together = mostTogether(trace, usualTravel);
    return {expected.limit,
            {together > expected.calls() ? Difference::Off : Difference::Unknown},
            fmt::format("it served {} at once and refused none", together)};
}

LimitCheck judgeConcurrency(const Expectation& expected, Trace trace)
{
    if (std::ranges::none_of(trace, &Observation::refused))
        return judgeUnrefusedCrowd(expected, trace);
    const auto algorithm = expected.limit.rule.algorithm;
    Region region;
    if (!descriptionOf(algorithm).narrow(region, {algorithm}, Evidence(trace, {})) ||
        proofOfPlaces(trace, static_cast<std::size_t>(region.capacity.high)) < lateRefusalsToPass)
        return {expected.limit,
                {Difference::Unknown},
                "its refusals did not follow the number of requests under way"};
    const auto places = region.capacity;
    LimitCheck check{
        expected.limit, {}, fmt::format("it served {} at once, and refused more", places.low)};
    compare(places, expected.calls(), Difference::Lower, Difference::Higher, check.differences);
    if (check.passed() && places.width() > 0)
        check.differences = {Difference::Unknown};
    return check;
}

} // namespace

LimitCheck judge(const Expectation& expected, Trace trace, bool isWhole)
{
    auto check =
        expected.window() > 0s ? judgeRate(expected, trace) : judgeConcurrency(expected, trace);
    const bool sawBothWindows =
        !trace.empty() && trace.back().sent - trace.front().sent >= 2 * expected.window();
    if (check.passed() && !isWhole && !sawBothWindows)
        return {expected.limit, {Difference::Unknown}, "the check ended too soon"};
    return check;
}

} // namespace ratescope
