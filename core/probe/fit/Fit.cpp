#include "core/probe/fit/Fit.h"

#include "core/probe/fit/Search.h"

namespace ratescope {
namespace {

std::vector<Family> familiesOf(Algorithm algorithm)
{
    const bool aligns =
        algorithm == Algorithm::FixedWindow || algorithm == Algorithm::SlidingCounter;
    std::vector<Family> families;
    for (const auto alignment : {Alignment::FirstRequest, Alignment::Clock}) {
        for (const bool counts : {false, true}) {
            if ((alignment == Alignment::Clock && !aligns) ||
                (counts && algorithm == Algorithm::FixedWindow))
                continue;
            for (const bool spent : {false, true})
                families.push_back({algorithm, alignment, counts, spent});
        }
    }
    return families;
}

void widen(Candidate& candidate, const Region& region)
{
    const auto& [period, firstEnd, spent, capacity] = region;
    candidate.capacity.include(capacity);
    if (hasRate(candidate.algorithm)) {
        candidate.rate.include({1 / period.high, 1 / period.low});
        candidate.window.include({capacity.low * period.low, capacity.high * period.high});
    } else {
        candidate.rate.include({capacity.low / period.high, capacity.high / period.low});
        candidate.window.include(period);
    }
}

double drawCapacity(Range capacity, Random& random)
{
    // Where nothing bounds it from above, the least that fits is by far the likeliest.
    const double most = std::min(capacity.high, 3 * capacity.low + 2);
    if (most < capacity.high && random.chance(0.5))
        return capacity.low;
    return std::floor(random.between(capacity.low, most + 1));
}

template <class Value, class Read>
std::optional<Value> agreed(const std::vector<Hypothesis>& hypotheses, Read read)
{
    const Value first = read(hypotheses.front());
    const bool same =
        std::ranges::all_of(hypotheses, [&](const Hypothesis& h) { return read(h) == first; });
    return same ? std::optional(first) : std::nullopt;
}

void summarise(Candidate& candidate, std::size_t preferred)
{
    const auto& all = candidate.hypotheses;
    candidate.countsRefusals =
        agreed<bool>(all, [](const Hypothesis& h) { return h.spec.countsRefusals; });
    candidate.alignment =
        agreed<Alignment>(all, [](const Hypothesis& h) { return h.spec.alignment; });

    // The first family that fits is the plainest. Of its limiters, take the one in the middle.
    std::vector plainest(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(preferred));
    const auto middle = plainest.begin() + std::ssize(plainest) / 2;
    std::ranges::nth_element(plainest, middle, {}, [](const Hypothesis& h) {
        return std::pair(sustainedRate(h.spec), h.spec.capacity);
    });
    candidate.best = *middle;
}

std::optional<Candidate> fitTimed(Algorithm algorithm, const Evidence& evidence,
                                  const FitEffort& effort, Random& random)
{
    Candidate candidate{.algorithm = algorithm, .capacity = Range::nothing()};
    std::size_t preferred = 0;
    bool freshFits = false;
    for (const auto& family : familiesOf(algorithm)) {
        auto [regions, witnesses] = searchFamily(family, evidence, effort.detail, random);
        if (family.partlySpent && freshFits)
            witnesses.resize((witnesses.size() + 2) / 3);
        freshFits = !family.partlySpent && !witnesses.empty();
        if (witnesses.empty())
            continue;
        for (const auto& region : regions)
            widen(candidate, region);
        for (const auto& witness : witnesses) {
            candidate.hypotheses.push_back(
                hypothesisAt(witness, drawCapacity(witness.capacity, random), family, evidence));
        }
        if (preferred == 0)
            preferred = witnesses.size();
    }
    if (preferred == 0)
        return std::nullopt;
    summarise(candidate, preferred);
    return candidate;
}

std::optional<Candidate> fitConcurrency(const Evidence& evidence, Random& random)
{
    Candidate candidate{.algorithm = Algorithm::Concurrency,
                        .capacity = concurrencyRange(evidence)};
    if (candidate.capacity.empty() || candidate.capacity.high == unbounded)
        return std::nullopt;
    for (int i = 0; i < 16; ++i) {
        const auto limit = static_cast<std::uint32_t>(
            random.between(candidate.capacity.low, candidate.capacity.high + 1));
        candidate.hypotheses.push_back({.spec = {Algorithm::Concurrency, limit}});
    }
    summarise(candidate, candidate.hypotheses.size());
    return candidate;
}

} // namespace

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
    for (std::size_t i = 0; i < namesOf(Algorithm{}).size(); ++i) {
        const auto algorithm = static_cast<Algorithm>(i);
        auto candidate = algorithm == Algorithm::Concurrency
                             ? fitConcurrency(evidence, random)
                             : fitTimed(algorithm, evidence, effort, random);
        if (candidate)
            candidates.push_back(std::move(*candidate));
    }
    return candidates;
}

} // namespace ratescope
