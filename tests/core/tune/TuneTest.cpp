#include "core/tune/Tune.h"

#include "core/limits/LimitText.h"
#include "core/retry/ExportedPacing.h"
#include "core/tune/PlanWording.h"
#include "tests/support/Test.h"
#include "tests/support/pacing/Planned.h"

namespace ratescope::test {
namespace {

/// At best it takes 9.51 s.
Profile jobToTune()
{
    return profileWith({"traffic.calls=200", "traffic.concurrency=16", "policy.timeout=7s",
                        "simulation.limit=token-bucket:rate=20/s,capacity=10"});
}

} // namespace

class TuneTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theSoonestChoiceHoldsUpOnSeedsItWasNotChosenOn()
    {
        auto profile = jobToTune();
        const auto tuning = tuned(profile);
        QCOMPARE(tuning.prospect, Prospect::Met);
        for (const auto& assignment : assignmentsBetween(profile, planned(profile, tuning)))
            applyAssignment(profile, assignment);
        QCOMPARE(profile.policy, tuning.trials.front().policy);
        QCOMPARE(profile.policy.pacing, Pacing::Known);
        QCOMPARE(profile.policy.timeout, 7s);
        const auto score = scoreOverSeeds(profile, 100, 5, neverStop);
        QVERIFY(!score.losesCalls());
        QVERIFY(score[Measure::Excess].mean < 0.04);
    }

    void aPaceLeavesABucketOfOneRoomForBunching()
    {
        const auto tuning =
            tuned(profileWith({"traffic.calls=60", "simulation.latency=120ms",
                               "simulation.limit=token-bucket:rate=10/s,capacity=1"}));
        const auto& policy = tuning.trials.front().policy;
        QVERIFY(policy.pacing != Pacing::Fixed || policy.paceRate.perSecond < 8.7);
    }

    void aPolicyScoredBesideThePlanHasThePlansFigures()
    {
        auto profile = jobToTune();
        profile.traffic.calls = 30;
        profile.simulation.doubt = 0.1;
        profile.demo.errorShare = 0.1;
        const auto tuning = tuned(profile);
        const auto& trial = tuning.trials.front();
        const auto score = scoreAsPlanned(planned(profile, tuning), 1, neverStop);
        for (const auto measure : allMeasures)
            QCOMPARE(describeSpread(measure, score[measure]),
                     describeSpread(measure, trial.score[measure]));
        VERIFY_CONTAINS(describeSpread(Measure::Finish, score[Measure::Finish]),
                        describeJobTime(trial.finish()) + " (");

        // Whichever limiter a run met, its excess is over one best time.
        const auto& own = tuning.trials.back().score;
        QVERIFY(std::abs(own[Measure::Finish].high / (1 + own[Measure::Excess].high) -
                         toSeconds(tuning.bestPossible)) < 1e-3);
    }

    void doubtAboutTheLimitMakesTheChoiceCareful()
    {
        auto profile = jobToTune();
        profile.simulation.doubt = 0.25;
        profile.policy = tuned(profile, {Aim::FewestRefusals}).trials.front().policy;
        applyAssignment(profile, "simulation.limit=token-bucket:rate=16/s,capacity=10");
        QCOMPARE(scoreOverSeeds(profile, 100, 3, neverStop)[Measure::Refusals].high, 0.0);
    }

    void theSoonestChoiceNeverHammers_data()
    {
        QTest::addColumn<QString>("limit");
        QTest::addColumn<int>("calls");
        QTest::addColumn<int>("clients");
        QTest::newRow("a short job") << "fixed-window:limit=3,window=2s,align=clock" << 14 << 1;
        QTest::newRow("a stack") << "10/s; fixed-window:limit=30,window=9s,align=clock" << 100 << 1;
        QTest::newRow("a lock-out that ends a window early")
            << "fixed-window:limit=20,window=10s,lock-out=2s" << 80 << 1;
        QTest::newRow("a shared limit") << "token-bucket:rate=20/s,capacity=10" << 25 << 4;
    }

    void theSoonestChoiceNeverHammers()
    {
        QFETCH(QString, limit);
        QFETCH(int, calls);
        QFETCH(int, clients);
        auto profile = profileWith({"simulation.limit=" + limit.toStdString()});
        profile.traffic = {.calls = static_cast<std::uint32_t>(calls), .concurrency = 16};
        profile.simulation.clients = static_cast<std::uint32_t>(clients);
        const auto choice = tuned(profile).trials.front();
        QVERIFY(!choice.score.losesCalls());
        QVERIFY(choice.score[Measure::Refusals].mean <= (limit.contains("lock-out") ? 0 : 1));
    }

    void aChoiceThatHammersIsNotCalledPolite()
    {
        auto profile = jobToTune();
        profile.policy.attempts = 1000;
        profile.policy.backoff = {.base = 10ms, .cap = 10ms};
        const Tuning tuning{.trials = {{profile.policy, scoreOverSeeds(profile, 1, 1, neverStop)}}};
        VERIFY_CONTAINS(tuningVerdict(tuning), "hammers the API, and this one does so least");
    }

    void aPacerThatCannotBeExportedIsNotHandedOver()
    {
        // With true headers it is quicker than any pacer that cannot see the server's clock.
        const auto tuning =
            tuned(profileWith({"learned", "policy.pacing=headers", "traffic.calls=40",
                               "simulation.limit=sliding-counter:limit=10,window=5s,hint=ietf"}));
        for (const auto& trial : std::span(tuning.trials).first(tuning.trials.size() - 1))
            QCOMPARE(exportedPacing(trial.policy.pacing), trial.policy.pacing);
        QCOMPARE(tuning.trials.back().policy.pacing, Pacing::Headers);
    }

    void aFinishThatDependsOnTheClockIsGivenWithItsRange()
    {
        const auto profile =
            profileWith({"traffic.calls=25",
                         "simulation.limit=fixed-window:limit=10,window=1h,align=clock,hint=ietf"});
        const auto line = planLine(profile, tuned(profile), "Range");
        VERIFY_CONTAINS(line, "Simulated runs took 1 h ");
        VERIFY_CONTAINS(line, "can move its finish by up to 1 h.");
    }

    void aLongJobOutlastsNoBoundOfItsPolicy()
    {
        auto profile = profileWith({"apps-script", "policy.deadline=1m", "policy.run-attempts=50",
                                    "traffic.calls=120", "simulation.limit=5/s; 50/day"});
        const auto tuning = tuned(profile);
        QCOMPARE(tuning.prospect, Prospect::Met);
        VERIFY_CONTAINS(planLine(profile, tuning, "Bounds"), "the run's time from 6 min to 4 days");

        // Even a call that is refused, and told to come back tomorrow, is kept.
        profile = planned(profile, tuning);
        auto api = simulatedApi(profile);
        api.setLimits(parseLimits("fixed-window:limit=45,window=24h,hint=seconds"));
        QCOMPARE(simulate(profile, api, 1, {}).succeeded, 120U);
    }

    void aLargeJobIsSearchedWithinAFewSimulationsOfIt()
    {
        auto profile = jobToTune();
        profile.traffic.calls = 200'000;
        // It does none of the tasks, but counts those of the last stage.
        static std::size_t wholeRuns = 0;
        tune(profile, outlookFor(profile), {}, 1, neverStop,
             [](std::size_t count, const Task&, const WorkWatcher&) {
                 wholeRuns = count;
                 return true;
             });
        QCOMPARE(wholeRuns, 3U);
    }

    void aProbesIntervalsTakeThePlaceOfDoubt()
    {
        const auto apis = plausibleApis(
            profileWith({"found.limit=concurrency:limit=8", "found.tightest=concurrency:limit=6",
                         "found.loosest=concurrency:limit=9"}));
        QCOMPARE(apis[1].limit.rule.capacity, 6U);
        QCOMPARE(apis[2].limit.rule.capacity, 9U);
    }

    void aDeadlineIsMetOrPlainlyNot()
    {
        const auto met = tuned(jobToTune(), {Aim::Deadline, 12s});
        QCOMPARE(met.prospect, Prospect::Met);
        QVERIFY(met.trials.front().score[Measure::Finish].high <= 12);
        QCOMPARE(met.trials.front().score[Measure::Refusals].high, 0.0);
        VERIFY_CONTAINS(tuningVerdict(tuned(jobToTune(), {Aim::Deadline, 9s})),
                        "The deadline of 9 s cannot be met: under this limit and traffic no client "
                        "can finish in less than 9.51 s.");
        auto doubtful = jobToTune();
        doubtful.simulation.doubt = 0.1;
        QVERIFY(tuned(doubtful, {Aim::Deadline, 10s}).prospect != Prospect::Met);
    }

    void itSaysWhenEveryPolicyLosesCalls()
    {
        auto profile = jobToTune();
        profile.traffic.calls = 5;
        profile.demo = {.errorShare = 1, .errorStatus = 404};
        QCOMPARE(tuned(profile).prospect, Prospect::LosesCalls);
    }

    void progressRisesAndTheSearchCanBeStopped()
    {
        std::vector<double> reports;
        QVERIFY(!tune(jobToTune(), outlookFor(jobToTune()), {}, 1, [&](double done) {
            reports.push_back(done);
            return done < 0.2;
        }));
        QVERIFY(std::ranges::is_sorted(reports));
        QVERIFY(reports.back() >= 0.2 && reports.back() < 0.3);
    }

    void aDurationCannotBeTuned()
    {
        VERIFY_CONTAINS(inputErrorOf([] { tuned(profileWith({"traffic.duration=1m"})); }),
                        "needs a number of calls");
    }
};

RATESCOPE_TEST(TuneTest)

} // namespace ratescope::test

#include "TuneTest.moc"
