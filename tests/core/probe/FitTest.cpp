#include "core/probe/fit/Fit.h"

#include "core/algorithms/Description.h"
#include "core/base/Random.h"
#include "core/limits/LimitText.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace ratescope::test {
namespace {

/// Bursts and pauses at random, each request arriving at some point of its latency.
std::vector<Observation> raggedTrace(const LimiterSpec& spec, Random& random, Duration jitter,
                                     std::uint32_t spent, bool withRemaining,
                                     Duration clockOffset = {})
{
    const auto limiter = makeLimiter(spec, clockOffset);
    Instant now{1s};
    for (std::uint32_t i = 0; i < spent; ++i)
        limiter->admit(now);
    std::vector<Observation> trace;
    for (int burst = 0; burst < 14; ++burst) {
        const bool drains = burst == 0 || random.chance(0.7);
        for (bool more = true; more;) {
            const auto arrival = now + 200us + random.between(0s, jitter);
            const bool accepted = limiter->admit(arrival);
            trace.push_back({now, arrival + random.between(0s, jitter),
                             accepted ? Admission::Accepted : Admission::Refused});
            if (withRemaining && accepted)
                trace.back().remaining =
                    static_cast<std::uint32_t>(limiter->state(arrival).remaining);
            now = trace.back().ended;
            // A quick bucket may never run dry.
            more = drains && accepted && trace.size() % 100 != 0;
        }
        now += scaled(refillTime(spec), 1.6 * random.unit() * random.unit());
    }
    return trace;
}

/// Every family that the probe searches, but for those with no time to narrow.
std::vector<Family> timedFamilies()
{
    std::vector<Family> families;
    for (const auto algorithm : allAlgorithms) {
        const auto& description = descriptionOf(algorithm);
        for (const bool spent : {false, true}) {
            for (const auto alignment : {Alignment::FirstRequest, Alignment::Clock}) {
                if (limitsConcurrency(algorithm) ||
                    (alignment == Alignment::Clock && !description.hasBoundaries))
                    continue;
                families.push_back({algorithm, alignment, false, spent, true});
                if (description.canCountRefusals())
                    families.push_back({algorithm, alignment, true, spent, true});
            }
        }
        if (hasRate(algorithm))
            families.push_back({.algorithm = algorithm, .stepped = true});
    }
    return families;
}

/// Draws a limiter of the family, a trace of it and a region around it, and narrows that.
bool boundsKeepTheTruth(const Family& family, Random random)
{
    const auto period = random.between(Duration(200ms), Duration(20s));
    const auto clockOffset = random.between(0s, Duration(1h));
    LimiterSpec spec{.algorithm = family.algorithm,
                     .capacity =
                         static_cast<std::uint32_t>(random.between(family.stepped ? 3 : 1, 30)),
                     .window = period,
                     .alignment = family.alignment,
                     .countsRefusals = family.countsRefusals};
    const double gain = family.stepped ? random.between(1, spec.capacity - 1) : 1;
    spec.rate = {gain / toSeconds(period)};
    spec.step = family.stepped ? std::optional(period) : std::nullopt;
    const auto spent = family.partlySpent ? spec.capacity / 2 : 0;
    const auto trace =
        raggedTrace(spec, random, random.chance(0.5) ? 20ms : 0ms, spent, false, clockOffset);

    const bool onClock = family.stepped || family.alignment == Alignment::Clock;
    const auto gone = onClock ? (trace.front().sent.time_since_epoch() + clockOffset) % period : 0s;
    const auto around = [&](double truth) {
        const double scale = std::pow(10, random.between(-6, 0));
        return Range{truth / (1 + scale * random.unit()), truth * (1 + scale * random.unit())};
    };
    Region region{.period = around(toSeconds(period)),
                  .firstEnd = around(toSeconds(period - gone)),
                  .capacity = {1, maxCapacity},
                  .gain = family.stepped ? around(gain) : Range::exactly(1)};
    // The evidence leaves out the time that every request takes to arrive.
    region.firstEnd.low -= toSeconds(latencyQuantile(trace, Admission::Accepted, 0));
    return narrow(region, family, Evidence(trace, {})) && region.capacity.holds(spec.capacity);
}

} // namespace

class FitTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theBoundsNeverDropTheTrueLimiter()
    {
        for (const auto& family : timedFamilies()) {
            QVERIFY(rc::check(std::string(nameOf(family.algorithm)), [&] {
                const auto seed = *rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>());
                RC_ASSERT(boundsKeepTheTruth(family, Random(seed)));
            }));
        }
    }

    void theBoundsOnConcurrencyNeverDropIt()
    {
        QVERIFY(rc::check([] {
            Random random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
            const auto places = static_cast<std::ptrdiff_t>(random.between(1, 12));
            std::vector<Observation> trace;
            std::vector<Instant> departures;
            for (Instant now; trace.size() < 80;
                 now += random.between(Duration(2ms), Duration(30ms))) {
                const auto arrival = now + random.between(Duration(500us), Duration(2ms));
                std::erase_if(departures, [&](Instant at) { return at <= arrival; });
                const bool fits = std::ssize(departures) < places;
                const auto work = fits ? random.between(Duration(300ms), Duration(900ms)) : 0s;
                departures.push_back(arrival + work);
                trace.push_back(
                    {now, arrival + work + 1ms, fits ? Admission::Accepted : Admission::Refused});
            }
            const auto fits = fitLimiters(trace, {}, {.detail = 1});
            RC_ASSERT(!fits.empty() && limitsConcurrency(fits.back().algorithm));
            RC_ASSERT(fits.back().capacity.holds(static_cast<double>(places)));
        }));
    }

    void theTruthAlwaysSurvives()
    {
        for (std::uint32_t seed = 0; seed < 24; ++seed) {
            Random random(seed);
            LimiterSpec spec{.algorithm = static_cast<Algorithm>(seed % 4),
                             .capacity = static_cast<std::uint32_t>(random.between(1, 30)),
                             .window = random.between(Duration(2s), Duration(30s)),
                             .alignment =
                                 random.chance(0.5) ? Alignment::Clock : Alignment::FirstRequest,
                             .countsRefusals = random.chance(0.3)};
            spec.rate = {spec.capacity / toSeconds(spec.window)};
            const bool withRemaining = random.chance(0.3);
            const auto jitter = random.chance(0.5) ? 10ms : 0ms;
            const auto spent = random.chance(0.3) && !descriptionOf(spec.algorithm).mimicsOthers
                                   ? spec.capacity / 2
                                   : 0;
            const auto trace = raggedTrace(spec, random, jitter, spent, withRemaining,
                                           random.between(0s, Duration(1h)));

            const auto fits = fitLimiters(trace, {.trustsRemaining = withRemaining});
            const auto fit = std::ranges::find(fits, spec.algorithm, &Candidate::algorithm);
            const auto name = std::to_string(seed) + " " + formatLimit({spec});
            QVERIFY2(fit != fits.end(), name.c_str());
            QVERIFY2(fit->capacity.holds(spec.capacity), name.c_str());
            QVERIFY2(fit->rate.holds(spec.rate.perSecond), name.c_str());
        }
    }

    void aTraceWithNoRefusalFitsNothing()
    {
        const std::vector<Observation> trace{{Instant{0s}, Instant{1ms}},
                                             {Instant{1s}, Instant{2s}}};
        QVERIFY(fitLimiters(trace).empty());
        QVERIFY(fitLimiters(Trace{}).empty());
    }

    void aHypothesisPredictsWhatComesNext()
    {
        Random random(5);
        const auto spec = parseLimit("token-bucket:rate=4/s,capacity=12").rule;
        const auto trace = raggedTrace(spec, random, 0s, 0, true);
        const auto fits = fitLimiters(trace, {.trustsRemaining = true});
        QVERIFY(!fits.empty());
        QCOMPARE(fits[0].algorithm, Algorithm::TokenBucket);
        const auto limiter = fits[0].best.after(trace);
        QCOMPARE(std::floor(limiter->state(trace.back().ended + 1min).remaining), 12.0);
    }
};

RATESCOPE_TEST(FitTest)

} // namespace ratescope::test

#include "FitTest.moc"
