#include "core/pacing/learned/AdvertisedLimit.h"
#include "core/pacing/learned/ClosedDoor.h"
#include "core/pacing/learned/LockOutGuard.h"
#include "core/pacing/learned/LongestWait.h"
#include "core/pacing/learned/RaiseTests.h"
#include "core/pacing/learned/Ramp.h"
#include "core/pacing/learned/Stakes.h"
#include "core/pacing/learned/SteadyPace.h"
#include "tests/support/Test.h"

namespace ratescope::test {
namespace {

const learned::Said refusalSaid{Admission::Refused};

learned::Said hintedBetween(Duration earliest, Duration latest)
{
    return {.admission = Admission::Refused,
            .reopens = learned::Reopening{Instant{earliest}, Instant{latest}}};
}

learned::Timing timingOf(std::initializer_list<Duration> latencies)
{
    learned::Timing timing;
    for (const auto latency : latencies)
        timing.handleReply({.ended = Instant{latency}});
    return timing;
}

/// Each pair is when a guess has room, and its weight.
learned::Outlook outlookOf(std::initializer_list<std::pair<Duration, double>> openings,
                           double penalty = 0)
{
    learned::Outlook outlook({});
    for (const auto& [at, weight] : openings)
        outlook.add({.at = Instant{at}, .weight = weight, .penalty = penalty});
    return outlook;
}

/// Ten calls at once at each of the times.
learned::History burstsAt(std::initializer_list<Duration> times)
{
    learned::History history;
    for (const auto time : times) {
        for (int call = 0; call < 10; ++call)
            history.add({.at = Instant{time}, .answered = true});
    }
    return history;
}

} // namespace

/// One test for each rule by which the learned pacer times its requests.
class LearnedRulesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void slackFollowsTheJitterButNotTheFirstConnection()
    {
        QCOMPARE(timingOf({300ms, 20ms, 20ms}).slack(), 2ms);
        QVERIFY(timingOf({20ms, 20ms, 40ms, 10ms}).slack() > 10ms);
        QCOMPARE(timingOf({1s, 1s, 9s, 2s}).slack(), 102ms);
    }

    void theRampWidensWithSuccesses()
    {
        const learned::Ramp ramp({.calls = 400, .concurrency = 16});
        QVERIFY(ramp.allows(0, 0, {}));
        QVERIFY(!ramp.allows(1, 24, timingOf({10ms})));
        QVERIFY(ramp.allows(1, 25, timingOf({10ms})));
        QVERIFY(ramp.allows(4, 4, timingOf({1s})));
    }

    void triesAtAClosedDoorComeEverMoreRarely()
    {
        learned::ClosedDoor door;
        door.handleRefusal({}, {}, refusalSaid, false);
        door.handleRefusal(Instant{10s}, Instant{10s}, refusalSaid, false);
        QCOMPARE(door.nextTry(), Instant{11'050ms});
        door.handleRefusal(Instant{12s}, Instant{12s}, refusalSaid, true);
        QCOMPARE(door.nextTry(), Instant{24'250ms});
        door.handleRefusal(Instant{25s}, Instant{25s}, hintedBetween(40s, 41s), false);
        QCOMPARE(door.nextTry(), Instant{40s});
    }

    void hintsThatKeepFailingNoLongerShortenAWait()
    {
        learned::ClosedDoor door;
        for (const auto at : {0s, 100s, 200s}) {
            door.handleRefusal(Instant{at}, Instant{at}, hintedBetween(at + 1s, at + 2s), false);
            QVERIFY(door.nextTry() <= Instant{at + 2s});
        }
        door.handleRefusal(Instant{300s}, Instant{300s}, hintedBetween(301s, 302s), false);
        QCOMPARE(door.nextTry(), Instant{330'050ms});
    }

    void onlyALaterRequestOpensTheDoor()
    {
        learned::ClosedDoor door;
        door.handleRefusal(Instant{2s}, Instant{3s}, refusalSaid, false);
        door.handleSuccess(Instant{1s});
        QVERIFY(door.since());
        door.handleSuccess(Instant{4s});
        QVERIFY(!door.since());
    }

    void noWaitGoesFarBeyondTheLongestSoFarOrTheHint()
    {
        learned::LongestWait wait;
        QCOMPARE(wait.after({}, false), Instant{2s});
        wait.handleReply(Instant{10s}, {});
        QCOMPARE(wait.after(Instant{10s}, false), Instant{25s});
        QCOMPARE(wait.after(Instant{30s}, true), Instant{60s});
        wait.handleReply(Instant{30s}, hintedBetween(32s, 33s));
        QCOMPARE(wait.after(Instant{30s}, true), Instant{33s});
    }

    void aCheapRefusalIsRiskedAndADearOneIsNot()
    {
        const auto outlook = outlookOf({{1s, 0.5}, {2s, 0.5}});
        QCOMPARE(outlook.departure({.price = 0.1}).at, Instant{1s});
        QCOMPARE(outlook.departure({.price = 0.1}).risk, 0.5);
        QCOMPARE(outlook.departure({.price = 10}).at, Instant{2s});
    }

    void wasteAddsUpUntilItPaysForAGamble()
    {
        const auto outlook = outlookOf({{1s, 0.5}, {2s, 0.5}});
        learned::Departure departure;
        int waits = -1;
        for (; departure.risk == 0; ++waits)
            departure = outlook.departure({.price = 10, .credit = departure.credit});
        QCOMPARE(waits, 10);
    }

    void creditIsNotSpentBehindAClosedDoor()
    {
        const auto outlook = outlookOf({{1s, 0.5}, {2s, 0.5}});
        QCOMPARE(outlook.departure({.price = 10, .credit = 10}).at, Instant{1s});
        QCOMPARE(outlook.departure({.price = 10, .credit = 10, .mayGamble = false}).at,
                 Instant{2s});
    }

    void anUnlikelyWindowIsTriedIfTheNextIsFarOff()
    {
        QCOMPARE(outlookOf({{20s, 0.1}, {30s, 0.9}}).departure({.price = 0.5}).at, Instant{20s});
        QCOMPARE(outlookOf({{20s, 0.1}, {22s, 0.9}}).departure({.price = 0.5}).at, Instant{22s});
    }

    void aTryComesJustAfterALargeStep()
    {
        const auto outlook =
            outlookOf({{900ms, 0.02}, {1s, 0.4}, {1200ms, 0.02}, {1400ms, 0.02}, {60s, 0.54}});
        QCOMPARE(outlook.departure({.price = 0.2}).at, Instant{1s});
    }

    void whereRefusalsLockOutAWaitIsOnlyHalved()
    {
        const auto outlook = outlookOf({{1s, 0.7}, {5s, 0.1}, {10s, 0.2}}, 10);
        QCOMPARE(outlook.departure({.price = 0.1, .credit = 100}).at, Instant{5s});
    }

    void stakesGrowWithTheJobAndFallWhereALimitDoesNotBind()
    {
        const std::array limits{learned::BelievedLimit{.gap = 1, .capacity = 100},
                                learned::BelievedLimit{.gap = 0.1, .capacity = 10}};
        const learned::Stakes stakes(limits, 400, 0);
        QCOMPARE(learned::Stakes(limits, 1600, 0).priceOfRefusal(), 2 * stakes.priceOfRefusal());
        QCOMPARE(stakes.foresight(limits[0], false), 2.0);
        QCOMPARE(stakes.foresight(limits[0], true), 2.0);
        QCOMPARE(stakes.foresight(limits[1], true), 0.2);
        QCOMPARE(learned::Stakes(limits, 400, 350).foresight(limits[0], false), 1.0);
    }

    void aBurstIsSpreadAsFarAsThatIsCheap()
    {
        const std::array limits{learned::BelievedLimit{.gap = 0.1, .capacity = 100}};
        QCOMPARE(learned::Stakes(limits, 400, 0).spacing(0.1), 8ms);
        QCOMPARE(learned::Stakes(limits, 40'000, 0).spacing(0.1), 50ms);
    }

    void thePauseAfterARefusalIsShortAndCostsLessThanAnother()
    {
        const std::array limits{learned::BelievedLimit{.gap = 0.1, .capacity = 100}};
        QCOMPARE(learned::Stakes(limits, 250, 0).pauseAfterRefusal(), 200ms);
        QCOMPARE(learned::Stakes(limits, 40'000, 0).pauseAfterRefusal(), 300ms);
    }

    void raiseTestsThatFindNothingBecomeRare()
    {
        learned::RaiseTests tests;
        const auto successesUntilDue = [&] {
            int count = 0;
            for (; !tests.isDue({}, 1, 1); ++count)
                tests.handleSuccess();
            return count;
        };
        const auto refusedAfter = [&](int daring) {
            for (int test = 0; test < daring; ++test)
                tests.handleTestSent(true);
            tests.handleRefusal({}, refusalSaid, 0);
        };
        QCOMPARE(successesUntilDue(), 120);
        refusedAfter(1);
        QCOMPARE(successesUntilDue(), 240);
        refusedAfter(10);
        QCOMPARE(successesUntilDue(), 60);
        tests.handleSurprise();
        refusedAfter(0);
        QCOMPARE(successesUntilDue(), 40);
        tests.handleTurmoil();
        refusedAfter(0);
        QCOMPARE(successesUntilDue(), 15);
        refusedAfter(1);
        QCOMPARE(successesUntilDue(), 18);
    }

    void aPaceThatLagsIsTestedSoon()
    {
        learned::RaiseTests tests;
        for (int call = 0; call < 3; ++call)
            tests.handleSuccess();
        QVERIFY(!tests.isDue(Instant{5s}, 1, 1));
        QVERIFY(tests.isDue(Instant{5s}, 1, 0.1));
    }

    void afterTwoLockOutsOnlyAProvenRateIsUsed()
    {
        const auto history = burstsAt({0s, 10s, 15s, 17s});
        QCOMPARE(history.provenRate(10), 5.0);
        learned::LockOutGuard guard;
        guard.handleRefusal({});
        guard.handleSuccess(Instant{10s}, {.gap = 0.1, .lockedOut = 1}, history, 10);
        QVERIFY(guard.forbidsTests());
        QCOMPARE(guard.gap(), 0s);
        const learned::BelievedLimit twice{.gap = 0.1, .lockedOut = 1, .lockedOutTwice = 1};
        guard.handleRefusal(Instant{18s});
        guard.handleSuccess(Instant{28s}, twice, history, 10);
        QCOMPARE(guard.gap(), 206ms);

        // A short stop shows that it was no lock-out.
        guard.handleRefusal(Instant{30s});
        guard.handleSuccess(Instant{31s}, twice, history, 10);
        QVERIFY(!guard.forbidsTests());
        QCOMPARE(guard.gap(), 0s);
    }

    void theSteadyPaceSettlesOnWhatWasAchievedAndThenSpeedsUp()
    {
        learned::SteadyPace pace({}, 10);
        for (int call = 0; call < 50; ++call)
            pace.handleReply(Instant{call * 100ms}, {});
        pace.handleReply(Instant{5s}, refusalSaid);
        QVERIFY(pace.nextAfter(Instant{6s}) > Instant{6500ms});
        pace.handleReply(Instant{10s}, {});
        QVERIFY(pace.rateAt(Instant{10s}) > 5 && pace.rateAt(Instant{10s}) < 7);
        QVERIFY(pace.rateAt(Instant{25s}) > 20);
    }

    void aQuotaHoldsNothingUntilProvenAndIsSpreadOnceShared()
    {
        learned::AdvertisedLimit limit(100);
        const auto hear = [&](double remaining) {
            const Quota quota{.limit = 100, .remaining = remaining, .reset = 40s};
            limit.handleReply(0, 1, {}, &quota, {}, {});
        };
        const learned::Vouched spent{.allowance = 0, .opens = Instant{40s}};
        hear(0);
        QCOMPARE(limit.opensFor(spent, {}), Instant{});
        hear(99);
        QCOMPARE(limit.opensFor(spent, {}), Instant{40s});
        QCOMPARE(limit.opensFor({.allowance = 10}, {}), Instant{});
        limit.expect(98);
        hear(10);
        QCOMPARE(limit.opensFor({.allowance = 10}, {}), Instant{500ms});
    }
};

RATESCOPE_TEST(LearnedRulesTest)

} // namespace ratescope::test

#include "LearnedRulesTest.moc"
