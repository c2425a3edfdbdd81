#include "core/probe/Report.h"
#include "core/probe/diagnosis/Queueing.h"
#include "core/probe/diagnosis/Rounding.h"
#include "tests/support/ProbeScenarios.h"
#include "tests/support/Test.h"

namespace ratescope::test {
namespace {

Quirks apiOf(std::string_view specs)
{
    const auto limits = parseLimits(specs);
    return {.limit = limits.front(), .moreLimits = {limits.begin() + 1, limits.end()}};
}

ProbeResult searched(const Quirks& quirks, const ProbeSettings& settings = {},
                     Prober::Listener listener = {})
{
    QuirkyApi api(quirks, 1);
    return probeOf(api, settings, 1, std::move(listener));
}

/// In any order.
QStringList specsIn(const Limits& limits)
{
    QStringList specs;
    for (const auto& limit : limits)
        specs << asQString(formatLimit(limit));
    specs.sort();
    return specs;
}

/// Stands for a stage that has read the limits from the headers.
class KnowingStage final : public Stage {
public:
    explicit KnowingStage(ProbedLimit known) : known_(std::move(known)) {}

    bool review(const Situation& /*situation*/, ProbeFindings& findings) override
    {
        findings.limits = {known_};
        return false;
    }
    bool hasMoreToSend() const override { return false; }
    Instant nextDue(const ProbeBudget& /*budget*/) const override { return never; }
    std::shared_ptr<const Demand> handleSent(Instant /*now*/, std::uint32_t /*call*/,
                                             const ProbeBudget& /*budget*/) override
    {
        return {};
    }
    void handleReply(const Attempt& /*attempt*/, const Reply& /*reply*/) override {}
    void abandonRound() override {}

private:
    ProbedLimit known_;
};

ProbeResult searchedKnowingTenASecond(const Quirks& quirks)
{
    auto stages = searchAlone();
    stages.insert(stages.begin(),
                  std::make_shared<KnowingStage>(ProbedLimit{
                      parseLimit("fixed-window:limit=10,window=1s"), {10, 10}, {10, 10}, {1, 1}}));
    QuirkyApi api(quirks, 1);
    Prober prober(ProbeBudget({.horizon = 20s}), 30s, stages);
    VirtualDriver({&prober}, api, [](std::size_t, const Attempt&) {}).run();
    return prober.result();
}

} // namespace

class LimitSearchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void namesEveryLimit_data()
    {
        QTest::addColumn<QString>("specs");
        QTest::addColumn<int>("workMs");
        const auto row = [](const char* name, const char* specs, int workMs = 0) {
            QTest::newRow(name) << specs << workMs;
        };
        row("a second and a minute",
            "fixed-window:limit=10,window=1s; fixed-window:limit=100,window=60s");
        row("two short windows",
            "fixed-window:limit=10,window=1s; fixed-window:limit=30,window=6s");
        row("two buckets", "token-bucket:rate=20/s,capacity=6; token-bucket:rate=4/s,capacity=60");
        row("steps", "token-bucket:rate=10/s,capacity=20,step=1s");
        row("slow endpoint", "token-bucket:rate=5/s,capacity=11", 1000);
        row("rate and concurrency", "concurrency:limit=4; fixed-window:limit=20,window=10s", 100);
        row("short lock-out", "fixed-window:limit=20,window=10s,lock-out=3s");
        row("long lock-out", "token-bucket:rate=5/s,capacity=10,lock-out=6s");
        row("restart", "fixed-window:limit=8,window=2s,lock-out=2s,restart");
    }

    void namesEveryLimit()
    {
        QFETCH(QString, specs);
        QFETCH(int, workMs);
        auto quirks = apiOf(specs.toStdString());
        quirks.leastWork = workMs * 1ms;
        quirks.mostWork = 3 * quirks.leastWork;
        const auto result = searched(quirks);
        QCOMPARE(result.verdict, ProbeVerdict::Limited);
        QCOMPARE(specsIn(modelsOf(result)), specsIn(limitsOf(quirks)));
        QVERIFY(!marksFor(quirks, result).wrong);
        QVERIFY(!result.othersUseQuota);
    }

    void unevenAnswersOfASlowEndpointAreNoQueue()
    {
        for (std::uint64_t seed = 1; seed <= 40; ++seed) {
            Random random(seed);
            std::vector<Observation> trace;
            for (Instant sent; trace.size() < 300; sent += 150ms)
                trace.push_back(
                    {sent, sent + random.between(Duration(1s), Duration(3s)), Admission::Accepted});
            QVERIFY(!findQueueing(trace));
        }
    }

    void aHundredAMinuteTakesThreeWindows()
    {
        const auto result = searched(apiOf("fixed-window:limit=100,window=60s"), {.horizon = 0s});
        QCOMPARE(result.verdict, ProbeVerdict::Limited);
        QVERIFY(result.extent.span < 200s);
        QVERIFY(result.extent.requests < 330);
        QVERIFY(result.extent.refusals <= 20);
    }

    void theFirstAnswerComesBeforeTheHold()
    {
        std::optional<Duration> answeredAfter;
        const auto result = searched(
            apiOf("token-bucket:rate=10/s,capacity=10"), {}, [&](const ProbeResult& known) {
                if (known.verdict == ProbeVerdict::Limited && known.ending == ProbeEnding::Running)
                    answeredAfter = known.extent.span;
            });
        QVERIFY(answeredAfter.value_or(forever) < 20s);
        const auto held = result.held.value_or(HeldPace{});
        QVERIFY(held.length >= 65s && held.length < 66s);
        QVERIFY(held.pace > Rate{9.5} && held.pace < Rate{10});
    }

    void theVerdictStandsWhenTheHoldIsCutShort()
    {
        const auto quirks = apiOf("token-bucket:rate=10/s,capacity=10");
        const auto spent = searched(quirks, {.maxRequests = 300});
        QCOMPARE(spent.ending, ProbeEnding::RequestBudget);
        QCOMPARE(spent.verdict, ProbeVerdict::Limited);
        QVERIFY(spent.held && spent.held->length < 30s);

        QuirkyApi api(quirks, 1);
        Prober prober(ProbeBudget({}), 30s, searchAlone());
        VirtualDriver driver({&prober}, api, [](std::size_t, const Attempt&) {});
        driver.run(Instant{40s});
        QCOMPARE(prober.result().stage, ProbeStage::Hold);
        prober.handleStop(driver.now());
        driver.run();
        const auto& stopped = prober.result();
        QCOMPARE(stopped.verdict, ProbeVerdict::Limited);
        QVERIFY(stopped.held && stopped.held->length < 40s);
    }

    void aRefusedHoldTakesTheVerdictBack()
    {
        const auto result =
            searched(apiOf("token-bucket:rate=10/s,capacity=10; fixed-window:limit=300,window=1h"));
        QCOMPARE(result.verdict, ProbeVerdict::Inconclusive);
        QCOMPARE(result.limits.size(), 1U);
        QVERIFY(result.incomplete && !result.held);
    }

    void anApiThatNeverRecoversLeavesNoModelToGoBy()
    {
        const auto result = searched(apiOf("fixed-window:limit=60,window=24h"), {.maxTime = 2min});
        VERIFY_CONTAINS(headlineOf(result), "an hourly or daily quota");
        QVERIFY(adoptablesOf(result).empty());
    }

    void limitsThatAreHandedOverAreOnlyHeld()
    {
        const auto alone = searchedKnowingTenASecond(apiOf("fixed-window:limit=10,window=1s"));
        QCOMPARE(alone.verdict, ProbeVerdict::Limited);
        QCOMPARE(alone.extent.refusals, 0U);
        QVERIFY(alone.extent.span < 21s);

        const auto quirks =
            apiOf("fixed-window:limit=10,window=1s; sliding-log:limit=40,window=10s");
        QCOMPARE(specsIn(modelsOf(searchedKnowingTenASecond(quirks))), specsIn(limitsOf(quirks)));
    }

    void noLimitFoundNeedsTheRateOfTheBudget()
    {
        QCOMPARE(searched({}).verdict, ProbeVerdict::NoneFound);
        const auto tooSlow = searched({.leastWork = 2s, .mostWork = 2s});
        QCOMPARE(tooSlow.extent.refusals, 0U);
        QCOMPARE(tooSlow.verdict, ProbeVerdict::Inconclusive);
    }

    void aThousandInTenSecondsIsReachedOverASlowNetwork()
    {
        auto quirks = apiOf("fixed-window:limit=1000,window=10s");
        quirks.latency = 300ms;
        const auto result = searched(quirks, {.maxTime = 10s});
        QCOMPARE(result.extent.acceptedBeforeRefusal, 1000U);
        QCOMPARE(result.verdict, ProbeVerdict::Inconclusive);
    }

    void withNoModelItLeavesAPaceThatHeld()
    {
        const std::shared_ptr one = makeLimiter({.capacity = 10, .rate = {2}});
        const auto shedding = [one](Instant now, Random& random) {
            return random.unit() < one->remaining(now) / 6 && one->admit(now);
        };
        const auto result = searched({.alsoAdmits = shedding}, {.horizon = 20s});
        QCOMPARE(result.verdict, ProbeVerdict::Inconclusive);
        const auto held = result.fastestHeld.value_or(HeldPace{});
        QVERIFY(held.pace > Rate{1} && held.pace < Rate{2.4});
        QVERIFY(!result.othersUseQuota);
    }

    void prefersTheRoundValue()
    {
        QCOMPARE(roundestDurationIn({1.99, 2.16}), Duration(2s));
        QCOMPARE(roundestDurationIn({4.9, 5.5}), Duration(5s));
        QCOMPARE(roundestDurationIn({41, 60.5}), Duration(1min));
        QCOMPARE(roundestDurationIn({2.41, 2.56}), Duration(2500ms));
        QCOMPARE(roundestRateIn({8.97, 9.6}).perSecond, 9.0);
        QCOMPARE(roundestRateIn({11.1, 13}).perSecond, 12.0);
        QCOMPARE(roundestRateIn({1.64, 1.69}).perSecond * 60, 100.0);
        QCOMPARE(roundestIn({97, 108}), 100.0);
    }
};

RATESCOPE_TEST(LimitSearchTest)

} // namespace ratescope::test

#include "LimitSearchTest.moc"
