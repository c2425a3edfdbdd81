#include "core/limits/LimitText.h"
#include "core/sim/BestPossible.h"
#include "tests/support/Test.h"
#include "tests/support/pacing/Simulated.h"

#include <rapidcheck.h>

#include <set>

namespace ratescope::test {

class SimulationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aProbesLatencyStandsInUntilOneIsGiven()
    {
        auto profile = profileWith({"found.limit=concurrency:limit=8", "found.latency=120ms"});
        profile.requests.front().url = "https://api.example.com/";
        applyAssignment(profile, "simulation.latency=off");
        QCOMPARE(simulatedApi(profile).latency, Duration(120ms));
        applyAssignment(profile, "simulation.latency=5ms");
        QCOMPARE(simulatedApi(profile).latency, Duration(5ms));
    }
    void oneSeedGivesOneResult()
    {
        const std::vector<std::string> settings{
            "traffic.calls=50", "traffic.concurrency=8", "simulation.clients=3", "demo.errors=5%",
            "simulation.limit=sliding-counter:limit=20,window=1s"};
        QVERIFY(simulatedWith(settings, 5)->rows() == simulatedWith(settings, 5)->rows());
        QVERIFY(simulatedWith(settings, 5)->rows() != simulatedWith(settings, 6)->rows());
    }

    void clientsShareOneLimitAndTheirCallsStayApart()
    {
        const auto run = simulatedWith({"none", "traffic.calls=3", "simulation.clients=100",
                                        "simulation.limit=fixed-window:limit=40,window=1h"});
        QCOMPARE(run->summary().progress.calls(), 300U);
        QCOMPARE(run->summary().progress.succeeded, 40U);
        std::set<std::uint32_t> calls;
        for (const auto& attempt : run->rows())
            calls.insert(attempt.call);
        QCOMPARE(calls.size(), 300U);
        QCOMPARE(*calls.rbegin(), 300U);
    }

    void aGivenLimitWinsOverTheProbesAndThatOverTheDemos()
    {
        auto profile = demoProfile();
        QCOMPARE(simulatedApi(profile), profile.demo);
        profile.found.limit = parseLimits("concurrency:limit=3");
        QCOMPARE(describeSimulatedApi(profile), "3 requests at once; with 6% errors");
        applyAssignment(profile, "simulation.limit=concurrency:limit=4");
        QCOMPARE(simulatedApi(profile).limit.rule.capacity, 4U);
    }

    void theWatcherStopsARunThatWouldGoOnForDays()
    {
        const RunInfo info{RunKind::Simulated, profileWith({"traffic.duration=30d"})};
        const auto run = simulateToStore(info, [](double) { return false; });
        QVERIFY(run->rows().size() < 1000);
        QCOMPARE(run->summary().progress.cutShort, Reason::Stopped);
    }

    void trafficTooLargeIsRefusedAtOnce()
    {
        VERIFY_CONTAINS(inputErrorOf([] {
                            simulatedWith({"traffic.calls=100000", "simulation.clients=10000"});
                        }),
                        "traffic.calls: a simulation takes at most 100,000,000");
    }

    void theBestPossibleTimeIsTheLimitsOwn()
    {
        const auto best = [](const std::string& limit, const char* other = "default") {
            const auto profile = profileWith({"traffic.calls=400", "traffic.concurrency=400",
                                              "simulation.limit=" + limit, other});
            return bestPossibleTime(profile, simulatedApi(profile), 1);
        };
        QCOMPARE(best("token-bucket:rate=20/s,capacity=11"), 19'460ms);
        QCOMPARE(best("fixed-window:limit=40,window=2s"), 18'010ms);
        QCOMPARE(best("fixed-window:limit=40,window=2s", "simulation.clients=2"), 38'010ms);
        QCOMPARE(best("fixed-window:limit=40,window=2s", "traffic.rate=1/s"), 399'010ms);
        QCOMPARE(best("concurrency:limit=4"), 1s);
        QCOMPARE(best("concurrency:limit=4", "traffic.duration=1s"), std::nullopt);
    }

    void thereIsNoBestTimeWhereARefusalEndsTheWindowEarly()
    {
        const auto scoreWith = [](const std::string& lockOut) {
            return scoreOverSeeds(
                profileWith(
                    {"traffic.calls=5",
                     "simulation.limit=fixed-window:limit=10,window=1m,lock-out=" + lockOut}),
                1, 1, neverStop);
        };
        QCOMPARE(scoreWith("1s")[Measure::Excess].runs, 0U);
        QCOMPARE(scoreWith("2m")[Measure::Excess].runs, 1U);
    }

    void noPolicyBeatsTheBestPossibleTimeWithoutLosingCalls()
    {
        QVERIFY(rc::check([] {
            auto profile =
                profileWith({"traffic.calls=80", "policy.attempts=1000", "policy.cap=200ms"});
            profile.traffic.concurrency = *rc::gen::inRange(1U, 30U);
            const LimiterSpec rule{
                .algorithm = static_cast<Algorithm>(*rc::gen::inRange(0, 5)),
                .capacity = *rc::gen::inRange(1U, 30U),
                .alignment = *rc::gen::element(Alignment::Clock, Alignment::FirstRequest)};
            profile.simulation.limit = Limits{{rule}};
            const auto score = scoreOverSeeds(profile, *rc::gen::inRange(0U, 1000U), 1, neverStop);
            RC_ASSERT(score.losesCalls() || score[Measure::Excess].low > -1e-6);
        }));
    }

    void aScoreSpansItsSeeds()
    {
        const std::vector<std::string> settings{
            "traffic.calls=100", "traffic.concurrency=16",
            "simulation.limit=token-bucket:rate=20/s,capacity=5"};
        std::multiset<double> attempts;
        for (const std::uint64_t seed : {3, 4, 5})
            attempts.insert(static_cast<double>(simulatedWith(settings, seed)->rows().size()));
        const auto spread =
            scoreOverSeeds(profileWith(settings), 3, 3, neverStop)[Measure::Attempts];
        QCOMPARE(spread.low, *attempts.begin());
        QCOMPARE(spread.high, *attempts.rbegin());
        QVERIFY(spread.low < spread.mean && spread.mean < spread.high);
    }

    void finishingEarlyByLosingCallsDoesNotWin()
    {
        const auto standing = [](const char* preset) {
            const auto profile = profileWith(
                {preset, "traffic.calls=20", "simulation.limit=fixed-window:limit=10,window=1s"});
            return Standing{preset, scoreOverSeeds(profile, 1, 2, neverStop)};
        };
        VERIFY_CONTAINS(comparisonVerdict(std::array{standing("none"), standing("curl")}),
                        "curl finishes soonest with nothing lost");
        VERIFY_CONTAINS(comparisonVerdict(std::array{standing("none")}), "All of them lose calls");
    }

    void inAFixedTimeTheMostCallsWin()
    {
        const auto paced = [](const std::string& pace, const std::string& job) {
            const auto profile = profileWith({job, "policy.pacing=fixed", "policy.pace=" + pace});
            return Standing{pace, scoreOverSeeds(profile, 1, 2, neverStop)};
        };
        const std::array timed{paced("1/s", "traffic.duration=30s"),
                               paced("19/s", "traffic.duration=30s")};
        VERIFY_CONTAINS(comparisonVerdict(timed), "19/s does the most calls with nothing lost: 57");
        QCOMPARE(measuresFor(timed).back(), Measure::Succeeded);

        const std::array unlike{paced("5/s", "traffic.calls=30"),
                                paced("19/s", "traffic.calls=570")};
        QVERIFY(!winnerOf(unlike));
        VERIFY_CONTAINS(comparisonVerdict(unlike), "different jobs");
    }
};

RATESCOPE_TEST(SimulationTest)

} // namespace ratescope::test

#include "SimulationTest.moc"
