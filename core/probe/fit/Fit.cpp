#include "core/probe/fit/Fit.h"

#include "core/algorithms/Description.h"
#include "core/probe/fit/Search.h"

#include <functional>

namespace ratescope {
namespace {

/// Rough odds of a habit, against a limiter without it.
constexpr double oddsOfCounting = 0.3;
constexpr double oddsOfEarlierUse = 0.25;
constexpr double oddsOfSteps = 0.2;
/// Few limiters give back their whole capacity sooner.
constexpr double briefestUsualRefill = 0.5;
/// Where nothing bounds a capacity from above, it is drawn up to this multiple of the least.
constexpr double likelyCapacities = 3;

/// A bucket that refills within this many blurs borders on the quick ones.
constexpr double nearlyQuick = 2.5;

/// Finer steps cannot be followed through a whole trace at a fair cost, unless they are known.
constexpr double mostStepsInTrace = 120;
/// Steps that an earlier fit found are looked for this much beyond its range.
constexpr double beyondKnownStep = 1.02;

std::vector<Family> familiesOf(Algorithm algorithm, bool partlySpent)
{
    const auto& description = descriptionOf(algorithm);
    std::vector<Family> families;
    if (limitsConcurrency(algorithm))
        return families;
    for (const auto alignment : {Alignment::Clock, Alignment::FirstRequest}) {
        for (const bool counts : {false, true}) {
            if ((alignment == Alignment::Clock && !description.hasBoundaries) ||
                (counts && !description.canCountRefusals()))
                continue;
            families.push_back({algorithm, alignment, counts, partlySpent});
        }
    }
    return families;
}

void widen(Candidate& candidate, const Family& family, const Region& region)
{
    const auto& [period, firstEnd, capacity, gain] = region;
    candidate.capacity.include(capacity);
    if (hasRate(candidate.algorithm)) {
        const Range rate{gain.low / period.high, gain.high / period.low};
        candidate.rate.include(rate);
        candidate.window.include({capacity.low / rate.high, capacity.high / rate.low});
    } else {
        candidate.rate.include({capacity.low / period.high, capacity.high / period.low});
        candidate.window.include(period);
    }
    if (family.stepped)
        candidate.step.include(period);
}

double drawCapacity(Range capacity, Random& random)
{
    // Where nothing bounds it from above, the least that fits is by far the likeliest.
    const double most = std::min(capacity.high, likelyCapacities * capacity.low + 2);
    if (most < capacity.high && random.chance(0.5))
        return capacity.low;
    return std::floor(random.between(capacity.low, most + 1));
}

/// Guides the choice of tests, and never rules anything out.
double priorOf(const Family& family, Range capacity, Duration refill)
{
    const double brevity = std::min(toSeconds(refill) / briefestUsualRefill, 1.0);
    const double sizes =
        std::log((std::min(capacity.high, likelyCapacities * capacity.low) + 1) / capacity.low);
    // Earlier use has to be of just the right amount.
    const double amounts = std::min(capacity.low, 10.0);
    return sizes * brevity * brevity * (family.countsRefusals ? oddsOfCounting : 1) *
           (family.stepped ? oddsOfSteps : 1) *
           (family.partlySpent ? oddsOfEarlierUse / amounts : 1);
}

template <class Value, class Read>
std::optional<Value> agreed(const std::vector<Hypothesis>& hypotheses, Read read)
{
    const Value first = read(hypotheses.front());
    const bool same =
        std::ranges::all_of(hypotheses, [&](const Hypothesis& h) { return read(h) == first; });
    return same ? std::optional(first) : std::nullopt;
}

void summarise(Candidate& candidate)
{
    const auto& all = candidate.hypotheses;
    candidate.countsRefusals =
        agreed<bool>(all, [](const Hypothesis& h) { return h.spec.countsRefusals; });
    candidate.alignment =
        agreed<Alignment>(all, [](const Hypothesis& h) { return h.spec.alignment; });

    // The one in the middle, by weight, and without steps if any is.
    auto byRate = all;
    const auto hasSteps = [](const Hypothesis& h) { return h.spec.step.has_value(); };
    if (!std::ranges::all_of(all, hasSteps))
        std::erase_if(byRate, hasSteps);
    std::ranges::sort(byRate, {}, [](const Hypothesis& h) {
        return std::pair(sustainedRate(h.spec), h.spec.capacity);
    });
    double half = 0;
    for (const auto& hypothesis : byRate)
        half += hypothesis.weight / 2;
    candidate.best = *std::find_if(byRate.begin(), byRate.end() - 1,
                                   [&](const Hypothesis& h) { return (half -= h.weight) <= 0; });
}

/// Adds what is left of the family to the candidate, and says whether any is.
bool addSurvivors(Candidate& candidate, const Family& family, const Evidence& evidence,
                  const FitEffort& effort, Random& random)
{
    auto [regions, witnesses] = searchFamily(family, evidence, effort.detail, random);
    if (witnesses.empty())
        return false;
    candidate.fitsUnspent |= !family.partlySpent;
    for (const auto& region : regions)
        widen(candidate, family, region);
    for (const auto& [point, weight] : witnesses) {
        widen(candidate, family, point);
        auto& added = candidate.hypotheses.emplace_back(
            hypothesisAt(point, drawCapacity(point.capacity, random), family, evidence));
        added.weight = weight * priorOf(family, point.capacity, refillTime(added.spec));
    }
    return true;
}

void addFamilies(Candidate& candidate, bool partlySpent, const Evidence& evidence,
                 const FitEffort& effort, Random& random)
{
    const bool mimics = descriptionOf(candidate.algorithm).mimicsOthers;
    for (auto family : familiesOf(candidate.algorithm, partlySpent)) {
        family.leastWindow = effort.leastWindow;
        // A counter for a single request fits too much, unless its windows follow the clock.
        if (mimics && candidate.capacity.low > 1 && family.alignment == Alignment::FirstRequest)
            family.leastCapacity = 2;
        addSurvivors(candidate, family, evidence, effort, random);
    }
}

void addSteps(Candidate& bucket, const Evidence& evidence, const FitEffort& effort, Random& random)
{
    // Steps of one token are a smooth refill to all but the finest test.
    Family family{.algorithm = bucket.algorithm,
                  .stepped = true,
                  .leastGain = bucket.hypotheses.empty() ? 1.0 : 2.0};
    if (const auto known = effort.knownStep; !known.empty()) {
        family.steps = {known.low / beyondKnownStep, known.high * beyondKnownStep};
        if (addSurvivors(bucket, family, evidence, effort, random))
            return;
    }
    family.steps = {evidence.span / mostStepsInTrace, unbounded};
    addSurvivors(bucket, family, evidence, effort, random);
}

Candidate fitConcurrency(Algorithm algorithm, const Evidence& evidence,
                         const std::vector<Candidate>& rivals, Random& random)
{
    Region region;
    if (!descriptionOf(algorithm).narrow(region, {algorithm}, evidence))
        return {algorithm};
    Candidate candidate{.algorithm = algorithm, .capacity = region.capacity, .fitsUnspent = true};
    // It has no volume to weigh, so it is taken to be as likely as the best of the others.
    const double likeliest = std::ranges::max_element(rivals, {}, &Candidate::weight)->weight();
    const double weight = likeliest > 0 ? likeliest : 1;
    constexpr int draws = 16;
    for (int i = 0; i < draws; ++i) {
        const auto limit = static_cast<std::uint32_t>(
            random.between(candidate.capacity.low, candidate.capacity.high + 1));
        candidate.hypotheses.push_back({.spec = {algorithm, limit}, .weight = weight / draws});
    }
    return candidate;
}

} // namespace

double Candidate::weight() const
{
    double sum = 0;
    for (const auto& hypothesis : hypotheses)
        sum += hypothesis.weight;
    return sum;
}

std::vector<Candidate> fitLimiters(Trace trace, const Reading& reading, const FitEffort& effort)
{
    return trace.empty() ? std::vector<Candidate>{} : fitLimiters(Evidence(trace, reading), effort);
}

std::vector<Candidate> fitLimiters(const Evidence& evidence, const FitEffort& effort)
{
    std::vector<Candidate> candidates;
    if (evidence.withoutRefusals.ceilings.empty() || evidence.withoutRefusals.floors.empty())
        return candidates;
    Random random(effort.seed);
    for (const auto algorithm : allAlgorithms) {
        candidates.push_back(limitsConcurrency(algorithm)
                                 ? fitConcurrency(algorithm, evidence, candidates, random)
                                 : Candidate{algorithm});
        addFamilies(candidates.back(), effort.supposesEarlierUse, evidence, effort, random);
    }
    const auto fits = [](const Candidate& candidate) { return !candidate.hypotheses.empty(); };
    const auto fitsAbruptly = [&](const Candidate& candidate) {
        return fits(candidate) && !descriptionOf(candidate.algorithm).refillsSmoothly;
    };
    // Earlier use excuses so much that it is supposed only when it has to be, and last of all for
    // a counter. The tests of a model begin after a rest, which would bring it to light.
    const auto supposeEarlierUse = [&](bool ofMimics) {
        if (std::ranges::any_of(candidates, fits))
            return;
        for (auto& candidate : candidates) {
            if (descriptionOf(candidate.algorithm).mimicsOthers == ofMimics)
                addFamilies(candidate, true, evidence, effort, random);
        }
    };
    supposeEarlierUse(false);
    for (auto& bucket : candidates) {
        if (!hasRate(bucket.algorithm))
            continue;
        // Steps can pass for a window for a long time, but a window never passes a test for steps.
        const bool looksCloser = effort.detail >= FitEffort::thorough || !effort.knownStep.empty();
        if (std::ranges::none_of(candidates, fitsAbruptly) && (!bucket.fitsUnspent || looksCloser))
            addSteps(bucket, evidence, effort, random);
        const bool nothingFits = std::ranges::none_of(candidates, fits);
        const bool theyMatter = fits(bucket) ? bucket.window.low < nearlyQuick * evidence.blur
                                             : fits(candidates.back());
        if (effort.quickBuckets == QuickBuckets::Never ||
            !(nothingFits || (theyMatter && effort.quickBuckets == QuickBuckets::WhereTheyMatter)))
            continue;
        Family quick{.algorithm = bucket.algorithm, .quick = true};
        addSurvivors(bucket, quick, evidence, effort, random);
        quick.partlySpent = true;
        if (nothingFits)
            addSurvivors(bucket, quick, evidence, effort, random);
    }
    supposeEarlierUse(true);
    std::erase_if(candidates, std::not_fn(fits));
    std::ranges::for_each(candidates, summarise);
    return candidates;
}

} // namespace ratescope
