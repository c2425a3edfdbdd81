#include "core/pacing/AdaptivePacer.h"
#include "tests/support/Test.h"
#include "tests/support/pacing/BusyApi.h"
#include "tests/support/pacing/Simulated.h"

#include <rapidcheck.h>

namespace ratescope::test {
namespace {

/// An engine whose policy can be edited between stretches of virtual time.
struct EditableRun {
    explicit EditableRun(const std::vector<std::string>& settings)
        : profile(profileWith(settings)), api(simulatedApi(profile), 1),
          engine(profile.traffic, profile.policy, Demand(), Random(1)),
          driver({&engine}, api, [this](std::size_t, const Attempt& attempt) { run.add(attempt); })
    {
    }

    void editAt(Duration time, std::string_view assignment)
    {
        driver.run(Instant{time});
        applyAssignment(profile, assignment);
        engine.handleEdit(driver.now(), profile.traffic, profile.policy);
    }

    Profile profile;
    ModelledApi api;
    Engine engine;
    RunStore run;
    VirtualDriver driver;
};

} // namespace

class GateTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theBudgetPaysForAHundredRetriesInAnOutage()
    {
        const auto run = simulatedWith({"aws-standard", "traffic.calls=200", "demo.down=on"});
        const auto& totals = run->summary().totals;
        QCOMPARE(totals.retries, 100U);
        QCOMPARE(totals.count(Reason::Exhausted), 50U);
        QCOMPARE(totals.count(Reason::RetryBudget), 150U);
        const auto levels = eventsWhere(*run, [](const RunEvent& event) {
            const auto* level = event.as<RunEvent::Level>();
            return level && level->source == RunEvent::Level::Source::RetryBudget;
        });
        QCOMPARE(levels.front().as<RunEvent::Level>()->share, 1.0);
        QVERIFY(levels.back().as<RunEvent::Level>()->share < 0.03);
    }

    void aRetryAfterATimeoutCostsDouble()
    {
        const auto run = simulatedWith({"aws-standard", "traffic.calls=200", "policy.timeout=5ms"});
        QCOMPARE(run->summary().totals.retries, 50U);
    }

    void successesRefillTheBudget()
    {
        const auto run = simulatedWith({"traffic.calls=5000", "policy.attempts=20",
                                        "policy.retry-budget=50", "demo.errors=10%"});
        QVERIFY(run->summary().totals.retries > 400);
        QCOMPARE(run->summary().progress.succeeded, 5000U);
    }

    void anOpenBreakerLetsOneTrialThroughAfterEachRest()
    {
        const auto run = simulatedWith(
            {"traffic.calls=3000", "traffic.concurrency=8", "policy.attempts=50", "policy.cap=10ms",
             "policy.breaker=on", "demo.outage-at=1s", "demo.outage-for=12s"});
        const auto holds = holdsOf(*run, RunEvent::Hold::Cause::Breaker);
        QCOMPARE(holds.size(), 3U);
        for (const auto& hold : holds) {
            QCOMPARE(hold.end() - hold.at, 5s);
            QCOMPARE(sentBetween(*run, hold.at, hold.at + 5s), 0);
            QCOMPARE(sentBetween(*run, hold.at, hold.at + 5s + 10ms), 1);
        }
        QCOMPARE(run->summary().progress.succeeded, 3000U);
    }

    void theBreakerNeedsItsMinimumAndItsShare()
    {
        const auto opens = [](const char* calls, const char* errors) {
            const auto run = simulatedWith({"none", "policy.breaker=on", calls, errors});
            return !holdsOf(*run, RunEvent::Hold::Cause::Breaker).empty();
        };
        QVERIFY(!opens("traffic.calls=99", "demo.errors=100%"));
        QVERIFY(opens("traffic.calls=100", "demo.errors=100%"));
        QVERIFY(!opens("traffic.calls=5000", "demo.errors=2%"));
    }

    void oneHintHoldsEveryCall()
    {
        std::vector<std::string> settings{
            "traffic.calls=40", "traffic.concurrency=40", "traffic.rate=20/s",
            "simulation.limit=fixed-window:limit=10,window=5s,hint=seconds"};
        QVERIFY(sentBetween(*simulatedWith(settings), Instant{510ms}, Instant{5s}) > 20);
        settings.emplace_back("policy.shared-pause=on");
        const auto run = simulatedWith(settings);
        QCOMPARE(sentBetween(*run, Instant{510ms}, Instant{5510ms}), 0);
        QCOMPARE(
            holdsOf(*run, RunEvent::Hold::Cause::SharedPause).front().as<RunEvent::Hold>()->length,
            5s);
        QCOMPARE(run->summary().totals.queued.percentile(1), 0s);
    }

    void aHintBeyondTheCeilingHoldsNothing_data()
    {
        QTest::addColumn<QString>("setting");
        for (const auto* setting :
             {"policy.shared-pause=on", "policy.pacing=headers", "policy.pacing=learned"})
            QTest::newRow(setting) << setting;
    }

    void aHintBeyondTheCeilingHoldsNothing()
    {
        QFETCH(QString, setting);
        const auto run =
            simulatedWith({"traffic.calls=20", setting.toStdString(),
                           "simulation.limit=fixed-window:limit=5,window=24h,hint=ietf"});
        QCOMPARE(run->summary().totals.count(Reason::HintOverCeiling), 15U);
        QVERIFY(run->now() < Instant{15min});
    }

    void fixedPacingSpacesRetriesToo()
    {
        const auto run = simulatedWith({"traffic.calls=200", "traffic.concurrency=50",
                                        "demo.errors=30%", "policy.base=1ms", "policy.pacing=fixed",
                                        "policy.pace=20/s", "policy.pace-burst=5"});
        QVERIFY(run->summary().totals.retries > 30);
        QCOMPARE(sentBetween(*run, Instant{-1us}, Instant{50ms}), 5);
        QCOMPARE(sentBetween(*run, Instant{1001ms}, Instant{6001ms}), 100);
    }

    void aRunOfFixedDurationEndsOnTimeBehindAShutGate()
    {
        const auto run =
            simulatedWith({"traffic.duration=5s", "policy.pacing=fixed", "policy.pace=1/h"});
        QCOMPARE(run->rows().size(), 1U);
        QCOMPARE(run->summary().progress.cutShort, std::nullopt);
    }

    void truthfulHeadersMeanNoRefusals()
    {
        QVERIFY(rc::check([] {
            const auto latency = *rc::gen::inRange(1, 200) * 1ms;
            const LimiterSpec spec{
                .algorithm = static_cast<Algorithm>(*rc::gen::inRange(0, 4)),
                .capacity = *rc::gen::inRange(1U, 40U),
                .rate = {*rc::gen::inRange(1, 200) / 7.0},
                .window = *rc::gen::inRange(1, 100) * 100ms,
                .alignment = *rc::gen::element(Alignment::Clock, Alignment::FirstRequest)};
            const auto hint = *rc::gen::element(HintStyle::Ietf, HintStyle::XRateLimit);
            const auto result = runIn(
                {.api = {.limit = {spec, hint}, .latency = latency, .latencyJitter = latency / 2}},
                {.calls = 150, .concurrency = *rc::gen::inRange(1U, 40U)},
                {.pacing = Pacing::Headers}, *rc::gen::inRange(0U, 1000U));
            RC_ASSERT(result.refusals == 0U);
            RC_ASSERT(result.lost == 0U);
        }));
    }

    void theAdaptiveRateFollowsAwsCubic()
    {
        QCOMPARE(adaptiveRate(100, 0s), 70.0);
        QVERIFY(std::abs(adaptiveRate(100, 4217ms) - 100) < 1e-6);
        QVERIFY(std::abs(adaptiveRate(100, 9217ms) - 150) < 0.01);
    }

    void adaptivePacingStartsAtTheFirstRefusal()
    {
        const auto run =
            simulatedWith({"aws-adaptive", "traffic.calls=2000", "traffic.concurrency=16",
                           "simulation.limit=token-bucket:rate=20/s,capacity=160"});
        QCOMPARE(sentBetween(*run, Instant{-1us}, Instant{100ms}), 160);
        QVERIFY(eventsWhere(*run, &RunEvent::as<RunEvent::Pace>).front().at >= Instant{100ms});
        QVERIFY(run->summary().totals.throttledShare() < 0.06);
    }

    void curlRetriesTimeoutsButNotDroppedConnections()
    {
        const auto timedOut = simulatedWith({"curl", "policy.timeout=5ms"});
        std::vector<Duration> waits;
        for (const auto& attempt : timedOut->rows())
            waits.push_back(attempt.wait.orZero());
        QCOMPARE(waits, (std::vector<Duration>{1s, 2s, 4s, 8s, 16s, 0s}));
        QCOMPARE(simulatedWith({"curl", "demo.drops=100%"})->rows().size(), 1U);
        QCOMPARE(
            simulatedWith({"curl", "demo.errors=100%", "demo.error-status=501"})->rows().size(),
            1U);
    }

    void pacingCanBeSwitchedOnChangedAndOffMidRun()
    {
        EditableRun edited({"traffic.duration=4s", "policy.pace=10/s"});
        edited.editAt(1s, "policy.pacing=fixed");
        edited.editAt(2s, "policy.pace=40/s");
        edited.editAt(3s, "policy.pacing=off");
        edited.driver.run();
        const auto sentIn = [&run = edited.run](Duration from) {
            return sentBetween(run, Instant{from + 200ms - 1us}, Instant{from + 700ms - 1us});
        };
        QCOMPARE((std::array{sentIn(0s), sentIn(1s), sentIn(2s), sentIn(3s)}),
                 (std::array{50, 5, 20, 50}));
        std::vector<double> line;
        for (const auto& event : edited.engine.pollEvents())
            line.push_back(std::get<RunEvent::Pace>(event.what).perSecond);
        QCOMPARE(line, (std::vector<double>{10, 40, 0}));
    }

    void anyEditAtAnyTimeLeavesARunThatEnds()
    {
        QVERIFY(rc::check([] {
            EditableRun edited({"traffic.calls=40", "traffic.concurrency=6", "demo.errors=10%",
                                "demo.drops=5%", "policy.breaker-minimum=5",
                                *rc::gen::element<std::string>(
                                    "simulation.limit=sliding-log:limit=8,window=1s,hint=ietf",
                                    "simulation.limit=concurrency:limit=2")});
            auto time = 0ms;
            for (int edit = 0; edit < 6; ++edit)
                edited.editAt(time += *rc::gen::inRange(0, 600) * 1ms,
                              *rc::gen::element("policy.pacing=fixed", "policy.pacing=headers",
                                                "policy.pacing=off", "policy.pacing=aws-adaptive",
                                                "policy.pacing=learned", "policy.pacing=known",
                                                "policy.breaker=on", "policy.breaker=off",
                                                "policy.shared-pause=on", "policy.retry-budget=20",
                                                "policy.retry-budget=off"));
            edited.driver.run();
            RC_ASSERT(edited.engine.finished());
            RC_ASSERT(edited.engine.progress().unfinished() == 0U);
        }));
    }
};

RATESCOPE_TEST(GateTest)

} // namespace ratescope::test

#include "GateTest.moc"
