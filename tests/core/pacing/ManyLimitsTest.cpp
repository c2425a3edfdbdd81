#include "tests/support/Test.h"
#include "tests/support/pacing/DrawnLimits.h"

namespace ratescope::test {
namespace {

PacedJob jobOf(const char* limits, const Demands& demands, const Traffic& traffic,
               const Policy& policy)
{
    return PacedJob({.limits = limits, .demands = demands, .traffic = traffic, .policy = policy});
}

const Policy byHeaders{.pacing = Pacing::Headers};

template <class Cost>
Demands costing(Cost cost)
{
    return Demands(Demands::Source([cost](std::uint32_t call) {
        return std::make_shared<const Demand>(Demand{.costs = {{"tokens", 1.0 * cost(call)}}});
    }));
}

/// Every fifth call is a search.
Demands listsAndSearches()
{
    return Demands(Demands::Source([](std::uint32_t call) {
        return std::make_shared<const Demand>(call % 5 == 0 ? Demand{1, {"search"}}
                                                            : Demand{0, {"list"}});
    }));
}

} // namespace

class ManyLimitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void headerPacingKeepsToEveryQuota()
    {
        const auto job = jobOf("10/s,hint=ietf; 30/20s,hint=x-ratelimit", {},
                               {.calls = 61, .concurrency = 16}, byHeaders);
        QCOMPARE(job.refusals(), 0);
        QCOMPARE(job.run.progress.succeeded, 61U);
        QVERIFY2(job.seconds() > 40 && job.seconds() < 48,
                 qPrintable(QString::number(job.seconds())));
    }

    void headerPacingCountsInEachQuotasUnit()
    {
        const auto job =
            jobOf("500/min,hint=ietf; fixed-window:limit=5000,window=10s,unit=tokens,hint=ietf",
                  Demand{.costs = {{"tokens", 600}}}, {.calls = 25, .concurrency = 16}, byHeaders);
        QCOMPARE(job.refusals(), 0);
        QCOMPARE(std::lround(job.seconds()), 30);
        QCOMPARE(job.run.names->costsOf(job.run.attempts.back()), (Amounts{{"tokens", 600}}));
        QCOMPARE(job.run.attempts.front().quotaRemaining, 4400);
    }

    void aCallHeldByOneLimitDoesNotHoldUpThoseThatItDoesNotCover()
    {
        const auto job = jobOf("1000/s,hint=ietf; 2/10s,on=search,hint=ietf", listsAndSearches(),
                               {.calls = 30, .concurrency = 8}, byHeaders);
        QCOMPARE(job.refusals(), 0);
        QCOMPARE(job.run.progress.succeeded, 30U);
        for (const auto& attempt : job.run.attempts)
            QCOMPARE(attempt.sent > Instant{1s}, attempt.request == 1 && attempt.call > 10);
    }

    void cheapCallsFillWhatADearOneLeavesOfAWindow()
    {
        const auto* limit = "fixed-window:limit=100,window=10s,unit=tokens";
        const PacedJob job({.limits = limit,
                            .known = limit,
                            .demands = costing([](auto call) { return call <= 2 ? 60 : 10; }),
                            .traffic = {.calls = 10, .concurrency = 8}});
        QCOMPARE(job.refusals(), 0);
        for (const auto& attempt : job.run.attempts)
            QCOMPARE(attempt.sent > Instant{10s}, attempt.call == 2 || attempt.call > 6);
    }

    void aDearCallDoesNotStarve_data()
    {
        QTest::addColumn<int>("request");
        QTest::newRow("of the same request") << 0;
        QTest::newRow("of another request") << 1;
    }

    void aDearCallDoesNotStarve()
    {
        QFETCH(int, request);
        const auto* limit = "token-bucket:rate=100/s,capacity=100,unit=tokens";
        const Demands demands(Demands::Source([&](std::uint32_t call) {
            return std::make_shared<const Demand>(
                Demand{.request = static_cast<std::uint16_t>(call == 30 ? request : 0),
                       .costs = {{"tokens", call == 30 ? 100.0 : 10.0}}});
        }));
        const PacedJob job({.limits = limit, .known = limit, .demands = demands});
        QCOMPARE(job.refusals(), 0);
        const auto dear = std::ranges::find(job.run.attempts, 30U, &Attempt::call);
        QCOMPARE(dear - job.run.attempts.begin(), 29 + 8);
    }

    void callsHeldFromTheStartAreNotBegunAfterTheDuration()
    {
        const PacedJob job(
            {.limits = "5/h", .known = "5/h", .traffic = {.duration = 3s, .concurrency = 4}});
        QCOMPARE(job.run.attempts.size(), 5U);
        QCOMPARE(job.run.progress.calls(), 5U);
        QCOMPARE(job.run.progress.cutShort, std::nullopt);
    }

    void headerPacingForeseesRoomForCostsThatVary()
    {
        for (const auto& [name, shape] : std::span(limitShapes).last(3)) {
            for (const bool hidesCosts : {false, true}) {
                auto setup = drawnJob(shape, 3, ",hint=ietf");
                setup.policy.pacing = Pacing::Headers;
                setup.hidesCosts = hidesCosts;
                const PacedJob job(setup);
                QVERIFY2(job.refusals() * 50 <= setup.traffic.calls, name);
                QVERIFY2(job.overBest() < 0.08, name);
            }
        }
    }

    void aWindowWithTheHeadersOfABucketIsSeenThrough()
    {
        const PacedJob job(
            {.limits =
                 "fixed-window:limit=20000,window=20s,unit=tokens,count-refusals,hint=x-ratelimit",
             .demands = tenfoldCosts(100, 1),
             .policy = byHeaders,
             .claimsToRefill = true});
        QVERIFY2(job.refusals() <= 2, qPrintable(QString::number(job.refusals())));
        QVERIFY(job.overBest() < 0.08);
    }

    void theHoldsOfASpentQuotaDoNotOverlap()
    {
        const auto job =
            jobOf("30/s,hint=ietf; 3600/s,unit=tokens,hint=ietf",
                  Demand{.costs = {{"tokens", 300}}}, {.calls = 70, .concurrency = 24}, byHeaders);
        QVERIFY(job.gateEvents.size() >= 5);
        for (std::size_t index = 1; index < job.gateEvents.size(); ++index)
            QVERIFY(job.gateEvents[index].at >= job.gateEvents[index - 1].end());
    }

    void heldCallsEndWithTheRun()
    {
        auto policy = byHeaders;
        policy.runTime = 5s;
        const auto job = jobOf("2/10s,on=search,hint=ietf", listsAndSearches(),
                               {.calls = 30, .concurrency = 8}, policy);
        QCOMPARE(job.run.progress.succeeded, 26U);
        QCOMPARE(job.run.progress.unfinished(), 4U);
        QCOMPARE(job.run.progress.cutShort, Reason::RunTime);
    }

    void eachRefusalNamesItsLimitAndEachQuotaHasItsOwnLevel()
    {
        const auto job = jobOf("4/s,name=burst,hint=ietf; 6/min,name=minute,hint=ietf", {},
                               {.calls = 12, .concurrency = 6, .rate = Rate{6}}, {.attempts = 1});
        std::map<std::string_view, int> refusals;
        for (const auto& attempt : job.run.attempts)
            ++refusals[job.run.names->limitThatRefused(attempt)];
        QCOMPARE(refusals, (std::map<std::string_view, int>{{"", 6}, {"burst", 2}, {"minute", 4}}));
        std::map<std::string, double> lastLevels;
        for (const auto& event : job.run.events)
            lastLevels[event.as<RunEvent::Level>()->limit] = event.as<RunEvent::Level>()->share;
        QCOMPARE(lastLevels, (std::map<std::string, double>{{"burst", 0.5}, {"minute", 0}}));
    }
};

RATESCOPE_TEST(ManyLimitsTest)

} // namespace ratescope::test

#include "ManyLimitsTest.moc"
