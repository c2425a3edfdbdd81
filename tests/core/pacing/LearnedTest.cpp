#include "core/limits/LimitText.h"
#include "tests/support/Test.h"
#include "tests/support/pacing/BusyApi.h"
#include "tests/support/pacing/PacedJob.h"

namespace ratescope::test {
namespace {

BusyWorld limitedBy(std::string_view spec)
{
    return {.api = {.limit = parseLimit(spec), .latency = 4ms, .latencyJitter = 1ms}};
}

BusyResult learn(const BusyWorld& world, std::uint32_t calls, std::uint64_t seed = 1)
{
    return runIn(world, {.calls = calls, .concurrency = 16}, presetNamed("learned").policy, seed);
}

double acceptedRate(const BusyResult& result, Duration from, Duration to)
{
    const auto accepted = std::ranges::count_if(result.attempts, [&](const Attempt& attempt) {
        return attempt.status == 200 && attempt.sent >= Instant{from} && attempt.sent < Instant{to};
    });
    return static_cast<double>(accepted) / toSeconds(to - from);
}

QByteArray told(const BusyResult& result)
{
    return QString("%1 lost, %2 refusals, %3 s")
        .arg(result.lost)
        .arg(result.refusals)
        .arg(result.seconds)
        .toUtf8();
}

PacedJob learnOn(PacedSetup setup)
{
    setup.policy = presetNamed("learned").policy;
    return PacedJob(std::move(setup));
}

QByteArray told(const PacedJob& job)
{
    return told(BusyResult{.lost = job.run.progress.failed,
                           .refusals = static_cast<std::uint64_t>(job.refusals()),
                           .seconds = job.seconds()});
}

} // namespace

class LearnedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void itHalvesTheRefusalsAndExcessTimeOfAwsAdaptive()
    {
        auto adaptive = presetNamed("aws-adaptive").policy;
        adaptive.attempts = 10;
        BusyResult ours;
        BusyResult theirs;
        const auto add = [](BusyResult& sum, const BusyResult& one) {
            sum.lost += one.lost;
            sum.refusals += one.refusals;
            sum.seconds += one.seconds - 18;
        };
        for (const auto* spec :
             {"token-bucket:rate=20/s,capacity=40", "fixed-window:limit=40,window=2s",
              "fixed-window:limit=40,window=2s,align=clock", "sliding-log:limit=40,window=2s",
              "sliding-counter:limit=40,window=2s,count-refusals"}) {
            add(ours, learn(limitedBy(spec), 400));
            add(theirs, runIn(limitedBy(spec), {.calls = 400, .concurrency = 16}, adaptive, 1));
        }
        QCOMPARE(ours.lost, 0U);
        QVERIFY2(2 * ours.refusals < theirs.refusals, told(ours));
        QVERIFY2(2 * ours.seconds < theirs.seconds, told(ours));
    }

    void underSeveralLimitsItBeatsAwsAdaptive_data()
    {
        QTest::addColumn<QString>("limits");
        QTest::addColumn<std::uint32_t>("calls");
        QTest::newRow("a minute") << "10/s; 100/min" << 400U;
        QTest::newRow("20 s") << "10/s; 60/20s" << 240U;
    }

    void underSeveralLimitsItBeatsAwsAdaptive()
    {
        QFETCH(QString, limits);
        QFETCH(std::uint32_t, calls);
        PacedSetup setup{.limits = limits.toStdString(),
                         .traffic = {.calls = calls, .concurrency = 16},
                         .policy = presetNamed("aws-adaptive").policy};
        setup.policy.attempts = 16;
        setup.policy.retryBudget.reset();
        const PacedJob theirs(setup);
        const auto ours = learnOn(setup);
        QCOMPARE(ours.run.progress.succeeded, calls);
        QVERIFY2(ours.overBest() < std::min(0.1, theirs.overBest()), told(ours));
        QVERIFY2(3 * ours.refusals() < theirs.refusals(), told(ours));
    }

    void itKeepsInStepWithABucketThatRefillsInSteps()
    {
        const auto job = learnOn({.limits = "token-bucket:rate=4/s,capacity=9,step=1s"});
        QVERIFY2(job.refusals() < 20 && job.overBest() < 0.05, told(job));
    }

    void itIsLockedOutAtMostTwice()
    {
        // The calls take 30 s. The end of a lock-out is sought by waits that about double, so each
        // may cost twice its length, and the window behind it has then to be found.
        constexpr double mostSeconds = 30 + 2 * 20 + 10;
        for (std::uint64_t seed = 1; seed <= 4; ++seed) {
            const auto job = learnOn({.limits = "10/s,lock-out=10s",
                                      .traffic = {.calls = 300, .concurrency = 16},
                                      .seed = seed});
            int lockOuts = 0;
            int last = 200;
            for (const auto& attempt : job.run.attempts)
                lockOuts +=
                    std::exchange(last, attempt.status) == 200 && attempt.status == 429 ? 1 : 0;
            QVERIFY2(lockOuts <= 2 && job.seconds() < mostSeconds, told(job));
        }
    }

    void itKeepsToAdvertisedCostsThatVaryTenfold()
    {
        const auto job = learnOn(
            {.limits = "20000/5s,unit=tokens,hint=x-ratelimit", .demands = tenfoldCosts(100, 1)});
        QVERIFY2(job.refusals() <= 4 && job.overBest() < 0.08, told(job));
    }

    void aResetIsNoPromiseOfRoomForADearerCall()
    {
        const auto job =
            learnOn({.limits = "token-bucket:capacity=20000,rate=400/s,unit=tokens,hint=ietf",
                     .demands = tenfoldCosts(100, 17)});
        QVERIFY2(job.refusals() == 0 && job.overBest() < 0.03, told(job));
    }

    void scoutsFindAWindowThatIsShorterThanItsRoundedReset()
    {
        const auto result =
            learn(limitedBy("sliding-log:limit=80,window=1s,hint=x-ratelimit"), 1600);
        QVERIFY2(result.refusals == 0 && result.seconds < 23, told(result));
    }

    void clientsWhoseRefusalsCountDoNotKeepEachOtherOut()
    {
        auto world = limitedBy("sliding-counter:limit=15,window=55s,count-refusals,hint=seconds");
        world.clients = 4;
        const auto result = learn(world, 100);
        QVERIFY2(result.lost == 0, told(result));
    }

    void itStartsFromTheKnownLimitsAndLearnsTheRest()
    {
        const auto all = learnOn({.limits = "10/s,lock-out=10s", .known = "10/s"});
        QVERIFY2(all.refusals() == 0 && all.overBest() < 0.03, told(all));
        const auto some = learnOn({.limits = "10/s; 30/10s", .known = "10/s"});
        QVERIFY2(some.refusals() < 20 && some.overBest() < 0.1, told(some));
    }

    void aLongJobRidesJustUnderTheLimit()
    {
        const auto result = learn(limitedBy("token-bucket:rate=13.7/s,capacity=9"), 5000);
        QVERIFY2(result.seconds < 1.02 * 5000 / 13.7 && result.refusals < 40, told(result));
    }

    void truthfulHeadersMeanNoRefusals_data()
    {
        QTest::addColumn<QString>("spec");
        for (const auto* spec : {"token-bucket:rate=20/s,capacity=11,hint=ietf",
                                 "token-bucket:rate=20/s,capacity=11,hint=x-ratelimit",
                                 "fixed-window:limit=40,window=2s,hint=ietf",
                                 "fixed-window:limit=40,window=2s,align=clock,hint=x-ratelimit",
                                 "sliding-log:limit=40,window=2s,hint=ietf",
                                 "sliding-counter:limit=40,window=2s,hint=ietf"})
            QTest::newRow(spec) << spec;
    }

    void truthfulHeadersMeanNoRefusals()
    {
        QFETCH(QString, spec);
        const auto result = learn(limitedBy(spec.toStdString()), 400);
        QVERIFY2(result.refusals == 0 && result.lost == 0 && result.seconds < 24, told(result));
    }

    void headersThatLieAreSetAside()
    {
        for (const double claimed : {5000.0, 0.0}) {
            auto world = limitedBy("token-bucket:rate=20/s,capacity=11");
            world.distort = [claimed](Signals& signals) {
                signals.quotas = {{.limit = 5000, .remaining = claimed, .reset = 10min}};
            };
            const auto result = learn(world, 400);
            QVERIFY2(result.refusals < 20 && result.lost == 0 && result.seconds < 23, told(result));
        }
    }

    void withNoLimitItCostsUnderATenth()
    {
        for (const auto latency : {1ms, 300ms}) {
            const BusyWorld world{.api = {.limited = false, .latency = latency}};
            QVERIFY(learn(world, 10'000).seconds < 1.1 * toSeconds(latency) * 10'000 / 16);
        }
    }

    void itFollowsALimitThatChanges()
    {
        for (const double rate : {8.0, 50.0}) {
            auto world = limitedBy("token-bucket:rate=20/s,capacity=11");
            world.changesAt = Instant{15s};
            (world.changed = world.api).limit.rule.rate = {rate};
            const auto result = learn(world, static_cast<std::uint32_t>(300 + 55 * rate));
            QVERIFY2(result.lost == 0 && result.refusals < 50, told(result));
            QVERIFY(acceptedRate(result, 45s, 60s) > 0.9 * rate);
        }
    }

    void itMakesRoomForAnotherClient()
    {
        auto world = limitedBy("token-bucket:rate=20/s,capacity=20");
        world.strangers = 8;
        const auto result = learn(world, 600);
        QVERIFY2(result.lost == 0 && result.refusals < 60 && result.seconds < 1.3 * 600 / 12,
                 told(result));
    }

    void severalOfThemShareOneLimit()
    {
        auto world = limitedBy("sliding-log:limit=60,window=1s,count-refusals,hint=seconds");
        world.clients = 4;
        for (std::uint64_t seed = 1; seed <= 3; ++seed) {
            const auto result = learn(world, 600, seed);
            QVERIFY2(result.lost == 0 && result.seconds < 2.5 * 40, told(result));
        }
    }

    void itWaitsOutAQuotaThatWasSpentBeforeItBegan()
    {
        auto world = limitedBy("fixed-window:limit=10,window=30s");
        world.changed = limitedBy("token-bucket:rate=20/s,capacity=11").api;
        world.changesAt = Instant{20s};
        world.api.errorShare = 1;
        world.api.errorStatus = 429;
        const auto result = learn(world, 100);
        QVERIFY2(result.lost == 0 && result.refusals < 30 && result.seconds < 60, told(result));
    }

    void aServerThatAlwaysRefusesEndsTheRun()
    {
        const BusyWorld world{.api = {.limited = false, .errorShare = 1, .errorStatus = 429}};
        const auto result = learn(world, 400);
        QVERIFY2(result.lost == 400 && result.seconds < 3 * 3600, told(result));
    }

    void oneSeedGivesOneResult()
    {
        const auto world = limitedBy("sliding-log:limit=10,window=1s");
        QVERIFY(learn(world, 60, 7).attempts == learn(world, 60, 7).attempts);
    }
};

RATESCOPE_TEST(LearnedTest)

} // namespace ratescope::test

#include "LearnedTest.moc"
