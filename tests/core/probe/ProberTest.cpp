#include "core/engine/Engine.h"
#include "core/limits/LimitText.h"
#include "core/probe/Answer.h"
#include "core/probe/Report.h"
#include "tests/support/Probing.h"
#include "tests/support/QuirkyApi.h"
#include "tests/support/Test.h"

namespace ratescope::test {
namespace {

Quirks limitedBy(const char* spec)
{
    return {.limit = parseLimit(spec)};
}

/// With the survey of headers first.
ProbeResult wholeProbeWith(const Quirks& quirks)
{
    QuirkyApi api(quirks, 1);
    return resultOfStages(api, stagesToFind({{std::make_shared<Demand>()}}, 1), {.horizon = 10s});
}

ProbeResult probeWith(const Quirks& quirks, const ProbeSettings& settings = {.horizon = 0s})
{
    QuirkyApi api(quirks, 1);
    return probeOf(api, settings);
}

std::string wordsOf(const ProbeResult& result)
{
    auto words = headlineOf(result);
    for (const auto& detail : detailsOf(result))
        words += " " + detail;
    return words;
}

/// Accepts some requests, and gives all the rest one answer.
class TurningApi final : public VirtualApi {
public:
    TurningApi(std::size_t accepts, std::uint16_t status, std::optional<Duration> hint = {})
        : accepts_(accepts), status_(status), hint_(hint)
    {
    }

    Response handleArrival(Instant now, const Send& /*send*/) override
    {
        arrivals.push_back(now);
        Response response{{.delay = 1ms}};
        if (arrivals.size() > accepts_) {
            response.answer.status = status_;
            if (hint_)
                response.signals.hint = Hint{*hint_};
        }
        return response;
    }

    std::vector<Instant> arrivals;

private:
    std::size_t accepts_;
    std::uint16_t status_;
    std::optional<Duration> hint_;
};

} // namespace

class ProberTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSlidingCounterIsNoAnswerUntilItHasPassedItsTests()
    {
        const auto quirks = limitedBy("sliding-counter:limit=20,window=4s");
        const auto whole = probeWith(quirks);
        QCOMPARE(whole.verdict, ProbeVerdict::Limited);
        const auto cutShort = probeWith(quirks, {.maxTime = whole.extent.span / 2});
        QCOMPARE(cutShort.ending, ProbeEnding::TimeBudget);
        QCOMPARE(cutShort.verdict, ProbeVerdict::Inconclusive);
        QCOMPARE(cutShort.diagnosis.likeliest().algorithm, Algorithm::SlidingCounter);
    }

    void namesTheLimiter_data()
    {
        QTest::addColumn<QString>("spec");
        QTest::addColumn<QString>("start");
        QTest::addColumn<QString>("habit");
        const auto row = [](const char* spec, const char* start, const char* habit) {
            QTest::newRow(spec) << spec << start << habit;
        };
        row("token-bucket:rate=20/s,capacity=11", "Token bucket: 20 a second (",
            "bursts of 11. Refused requests do not count.");
        row("fixed-window:limit=40,window=2s,align=first", "Fixed window: 40 in 2 s (",
            "opens with its first request");
        row("fixed-window:limit=15,window=10s,align=clock", "Fixed window: 15 in 10 s (",
            "follow the server's clock");
        row("sliding-log:limit=12,window=30s", "Sliding log: 12 in 30 s (", "do not count");
        row("sliding-counter:limit=40,window=2s,count-refusals", "Sliding counter: 40 in 2 s (",
            "Refused requests count.");
    }

    void namesTheLimiter()
    {
        QFETCH(QString, spec);
        QFETCH(QString, start);
        QFETCH(QString, habit);
        const auto result = probeWith(limitedBy(qPrintable(spec)));
        VERIFY_CONTAINS(headlineOf(result), start);
        VERIFY_CONTAINS(headlineOf(result), habit);
        QCOMPARE(asQString(formatLimits(modelsOf(result))), spec);
        VERIFY_CONTAINS(detailsOf(result).back(), "daily quota");
    }

    void seesThroughJitterErrorsAndEarlierUse()
    {
        auto quirks = limitedBy("token-bucket:rate=5/s,capacity=30");
        quirks.latency = 40ms;
        quirks.jitter = 15ms;
        quirks.errorShare = 0.01;
        quirks.spent = 20;
        const auto result = probeWith(quirks);
        QCOMPARE(result.limits.at(0).limit.rule.algorithm, Algorithm::TokenBucket);
        QVERIFY(result.diagnosis.candidates[0].capacity.holds(30));
        QVERIFY(result.diagnosis.candidates[0].rate.holds(5));
    }

    void findsALimitOnConcurrency()
    {
        auto quirks = limitedBy("concurrency:limit=6");
        quirks.leastWork = quirks.mostWork = 200ms;
        QCOMPARE(asQString(headlineOf(probeWith(quirks))), "Concurrency: 6 at once.");
    }

    void aBusyMachineDoesNotTurnPlacesIntoARate()
    {
        auto quirks = limitedBy("concurrency:limit=2");
        quirks.leastWork = quirks.mostWork = 20ms;
        quirks.refusalsWork = true;
        quirks.stalledShare = 0.15;
        quirks.longestStall = 30ms;
        for (std::uint64_t seed = 0; seed < 6; ++seed) {
            QuirkyApi api(quirks, seed);
            QCOMPARE(asQString(headlineOf(probeOf(api, {.horizon = 0s}, seed))),
                     "Concurrency: 2 at once.");
        }
    }

    void aQuickBucketIsNoLimitOnConcurrency()
    {
        auto slow = limitedBy("token-bucket:rate=10/s,capacity=1");
        auto distant = slow;
        slow.leastWork = slow.mostWork = distant.distance = 250ms;
        for (const auto& quirks : {slow, distant})
            VERIFY_CONTAINS(headlineOf(probeWith(quirks)), "Token bucket: 10 a second");
    }

    void aQueueIsHeldNearItsRate()
    {
        auto quirks = limitedBy("token-bucket:rate=50/s,capacity=11");
        quirks.queues = true;
        quirks.distance = 100ms;
        const auto result = probeWith(quirks, {.horizon = 10s});
        QVERIFY(result.held && result.held->pace.perSecond > 35);
    }

    void aDistantWindowIsSeenToHaveNoLockOut()
    {
        auto quirks = limitedBy("fixed-window:limit=11,window=1s");
        quirks.distance = 280ms;
        VERIFY_CONTAINS(headlineOf(probeWith(quirks)), "Fixed window: 11 in 1 s");
    }

    void aHoldThatStallsCrowdIsRepeatedMoreSlowly()
    {
        auto quirks = limitedBy("sliding-log:limit=9,window=3s");
        quirks.stalledShare = 0.04;
        quirks.longestStall = 120ms;
        QuirkyApi api(quirks, 1);
        const auto result = probeOf(api);
        QCOMPARE(result.verdict, ProbeVerdict::Limited);
        QVERIFY(result.held && result.held->length >= ProbeSettings().horizon);
    }

    void listsTheRulesThatCannotBeToldApart()
    {
        VERIFY_CONTAINS(wordsOf(probeWith(limitedBy("sliding-log:limit=1,window=2s"))),
                        "a fixed window or a sliding log is the same rule");
    }

    void resetTimesThatAreTooLongAreFoundOut()
    {
        auto quirks = limitedBy("fixed-window:limit=20,window=4s");
        quirks.advertised = parseLimit("fixed-window:limit=20,window=9s,hint=ietf");
        const auto words = wordsOf(wholeProbeWith(quirks));
        VERIFY_CONTAINS(words, "Fixed window: 20 in 4 s");
        VERIFY_CONTAINS(words, "The headers mislead");
    }

    void aPartlySpentCounterIsNotTakenForASmallerOne()
    {
        auto quirks = limitedBy("sliding-counter:limit=7,window=1s,count-refusals");
        for (quirks.spent = 1; quirks.spent < 7; quirks.spent += 2)
            VERIFY_CONTAINS(headlineOf(probeWith(quirks)), "Sliding counter: 7 in");
    }

    void falseHeadersAreFoundOut()
    {
        auto quirks = limitedBy("fixed-window:limit=20,window=2s");
        quirks.advertised = parseLimit("fixed-window:limit=100,window=2s,hint=x-ratelimit");
        const auto words = wordsOf(wholeProbeWith(quirks));
        VERIFY_CONTAINS(words, "Fixed window: 20 in");
        VERIFY_CONTAINS(words, "they advertise a limit of 100");
    }

    void recognisesRefusalsBy503()
    {
        auto quirks = limitedBy("token-bucket:rate=4/s,capacity=8");
        quirks.refusalStatus = 503;
        const auto words = wordsOf(probeWith(quirks));
        VERIFY_CONTAINS(words, "Token bucket: 4 a second");
        VERIFY_CONTAINS(words, "refuses with status 503");
    }

    void chance503sAreNoLimit()
    {
        const auto result =
            probeWith({.errorShare = 0.01, .errorStatus = 503}, {.maxRequests = 500});
        QCOMPARE(result.verdict, ProbeVerdict::NoneFound);
        VERIFY_CONTAINS(wordsOf(result), "Tested: 500 requests (0 refused)");
    }

    void reportsAQueue()
    {
        auto quirks = limitedBy("token-bucket:rate=20/s,capacity=11");
        quirks.queues = true;
        VERIFY_CONTAINS(wordsOf(probeWith(quirks)), "wait in a queue");
        quirks.limit->rule.capacity = 100'000;
        VERIFY_CONTAINS(headlineOf(probeWith(quirks)), "Token bucket that queues: 20 a second");
    }

    void aShortQueueIsNoLimitOnConcurrency()
    {
        auto quirks = limitedBy("token-bucket:rate=5/s,capacity=3");
        quirks.queues = true;
        VERIFY_CONTAINS(headlineOf(probeWith(quirks)), "Token bucket: 5 a second");
    }

    void neverExceedsABudget()
    {
        for (std::uint32_t seed = 0; seed < 20; ++seed) {
            Random random(seed);
            const auto upTo = [&](double most) {
                return static_cast<std::uint32_t>(std::pow(most, random.unit()));
            };
            const ProbeSettings budgets{upTo(300), upTo(20), {1.0 * upTo(200)}, 1s * upTo(30)};
            auto quirks = limitedBy("fixed-window:limit=25,window=3s");
            quirks.latency = 2ms * upTo(200);
            quirks.jitter = quirks.latency / 2;
            QuirkyApi api(quirks, seed);
            const auto result = probeOf(api, budgets);

            QVERIFY(result.ending != ProbeEnding::Running);
            QVERIFY(api.arrivals.size() <= budgets.maxRequests);
            QVERIFY(result.extent.refusals <= budgets.maxRefusals);
            QVERIFY(result.extent.span <= budgets.maxTime);
            const auto most = static_cast<std::size_t>(budgets.maxRate.perSecond);
            for (auto i = most; i < api.arrivals.size(); ++i)
                QVERIFY(api.arrivals[i] - api.arrivals[i - most] >= 1s);
        }
    }

    void aSpentBudgetLeavesWhatIsKnown()
    {
        const auto result =
            probeWith(limitedBy("sliding-log:limit=30,window=5s"), {.maxRequests = 45});
        QCOMPARE(result.verdict, ProbeVerdict::Inconclusive);
        VERIFY_CONTAINS(wordsOf(result), "refusals began after 30 requests");
        VERIFY_CONTAINS(wordsOf(result), "Sliding log: ");
        const auto json = jsonOf(result);
        QVERIFY(json["algorithm"].is_null() && json["limit"].is_null());
        QVERIFY(!foundLimitOf(result));
    }

    void stopsAtTrouble()
    {
        const auto check = [](TurningApi api, ProbeEnding ending, std::size_t mostRequests) {
            const auto result = probeOf(api);
            QCOMPARE(nameOf(result.ending), nameOf(ending));
            QCOMPARE(result.verdict, ProbeVerdict::Inconclusive);
            QVERIFY(api.arrivals.size() <= mostRequests);
        };
        check({0, 401}, ProbeEnding::Unauthorised, 1);
        check({0, 404}, ProbeEnding::Rejected, 1);
        check({0, 503}, ProbeEnding::Failing, 3);
        check({10, 403}, ProbeEnding::Banned, 11);
        check({10, 500}, ProbeEnding::Failing, 15);
        check({10, 503}, ProbeEnding::Failing, 25);
        check({10, 429, 1h}, ProbeEnding::LongHint, 11);
        check({0, 429}, ProbeEnding::TimeBudget, 15);
    }

    void waitsOutALongHint()
    {
        TurningApi api(10, 429, 2min);
        probeOf(api);
        QVERIFY(api.arrivals.size() > 11);
        for (std::size_t i = 11; i < api.arrivals.size(); ++i)
            QVERIFY(api.arrivals[i] - api.arrivals[i - 1] >= 2min);
    }

    void aRequestThatTheTimeBudgetCutsOffIsNoTimeout()
    {
        for (const auto timeout : {100us, 30'000'000us}) {
            TurningApi api(1000, 200);
            Prober prober(ProbeBudget({.maxTime = 500us}), timeout, searchAlone());
            std::vector<Attempt> attempts;
            VirtualDriver({&prober}, api, [&](std::size_t, const Attempt& a) {
                attempts.push_back(a);
            }).run();
            QCOMPARE(attempts.at(0).fault, timeout < 500us ? Fault::Timeout : Fault::Stopped);
        }
    }

    void pausesAndStops()
    {
        QuirkyApi api(limitedBy("fixed-window:limit=10,window=4s"), 1);
        Prober prober(ProbeBudget({}), 30s, searchAlone());
        VirtualDriver driver({&prober}, api, [](std::size_t, const Attempt&) {});
        driver.run(Instant{7s});
        prober.handlePause(driver.now());
        const auto sent = api.arrivals.size();
        driver.run(Instant{20s});
        QCOMPARE(api.arrivals.size(), sent);

        prober.handleResume(driver.now());
        driver.run(Instant{29s});
        QVERIFY(api.arrivals.size() > sent);
        prober.handleStop(driver.now());
        driver.run();
        QVERIFY(prober.finished());
        QCOMPARE(prober.result().ending, ProbeEnding::Stopped);
        QVERIFY(!prober.result().diagnosis.candidates.empty());
    }

    void explainsARunAlreadyMade()
    {
        QuirkyApi api(limitedBy("fixed-window:limit=10,window=2s,align=clock"), 1);
        Engine engine({.calls = 80, .concurrency = 4}, {}, Demand(), Random(1));
        std::vector<Attempt> attempts;
        VirtualDriver({&engine}, api, [&](std::size_t, const Attempt& a) {
            attempts.push_back(a);
        }).run();
        const auto candidates = explainRun(attempts).diagnosis.candidates;
        const auto fit =
            std::ranges::find(candidates, Algorithm::FixedWindow, &Candidate::algorithm);
        QVERIFY(fit != candidates.end() && fit->capacity.holds(10) && fit->window.holds(2));
        QCOMPARE(explainRun(std::span(attempts).first(5)).verdict, ProbeVerdict::Inconclusive);
    }
};

RATESCOPE_TEST(ProberTest)

} // namespace ratescope::test

#include "ProberTest.moc"
