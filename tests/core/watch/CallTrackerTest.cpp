#include "core/watch/CallTracker.h"

#include "core/results/RunStore.h"
#include "tests/support/Test.h"

namespace ratescope::test {

/// Grouping a watched client's attempts, as the store and the findings then show it.
class CallTrackerTest : public QObject {
    Q_OBJECT

    struct Watch {
        Attempt arrive(Duration at, const char* target, std::uint64_t connection = 1,
                       const Headers& headers = {}, const char* body = "")
        {
            const auto place = tracker.handleArrival(
                Instant{at}, sightingOf({"POST", target, headers, body, connection}, "My-Key"));
            return {.sent = Instant{at}, .call = place.call, .number = place.number};
        }

        /// Hands it on in a batch of its own. A refusal has a hint of a second.
        void end(Attempt attempt, std::uint16_t status)
        {
            attempt.latency = 10ms;
            attempt.status = status;
            attempt.outcome = outcomeOfStatus(status);
            attempt.hint = status == 429 ? MaybeDuration(Duration(1s)) : MaybeDuration();
            tracker.handleEnd(attempt);
            flush(attempt.ended(), {attempt});
        }

        void flush(Instant now, std::vector<Attempt> attempts = {})
        {
            RunBatch batch{.attempts = std::move(attempts), .now = now};
            tracker.complete(batch, now);
            store.add(batch);
        }

        /// "call.number" of each row.
        QString places() const
        {
            QStringList all;
            for (const auto& row : store.rows())
                all.push_back(QString("%1.%2").arg(row.call).arg(row.number));
            return all.join(' ');
        }

        QStringList findings() const
        {
            QStringList ids;
            for (const auto& finding : store.summary().findings())
                ids.push_back(asQString(std::string(finding.id)));
            return ids;
        }

        CallTracker tracker;
        RunStore store;
    };

private Q_SLOTS:
    void aFailureIsShownAtOnceAndSettledByItsRetry()
    {
        Watch watch;
        watch.end(watch.arrive(0s, "/a"), 429);
        QCOMPARE(watch.store.rows()[0].reason, Reason::Undecided);
        const auto waitsDrawn = [&] {
            int count = 0;
            watch.store.forEachWaitMark({{Instant(), Instant{9s}}, 0, 9'000'000, 1ms, 1000},
                                        [&](Row, const Mark&) { ++count; });
            return count;
        };
        QCOMPARE(waitsDrawn(), 0);

        watch.end(watch.arrive(510ms, "/a", 2), 200);
        QCOMPARE(watch.places(), "1.1 1.2");
        QCOMPARE(watch.store.rows()[0].reason, Reason::ClientRetried);
        QCOMPARE(watch.store.summary().totals.waited, Duration(500ms));
        QCOMPARE(watch.store.rows()[1].callTime, Duration(520ms));
        // The wait, and the hint that it fell short of.
        QCOMPARE(waitsDrawn(), 2);
        QCOMPARE(watch.findings(), QStringList{"retried-before-hint"});
    }

    void aCallIsGivenUpOnlyAfterItsHintAndMore()
    {
        Watch watch;
        watch.end(watch.arrive(0s, "/a"), 429);
        watch.flush(Instant{CallTracker::patience + 1s});
        QCOMPARE(watch.store.summary().progress.failed, 0U);
        watch.end(watch.arrive(62s, "/b"), 200);
        QCOMPARE(watch.store.summary().progress.failed, 1U);
        QCOMPARE(watch.store.rows()[0].reason, Reason::ClientGaveUp);
        QCOMPARE(watch.findings(), QStringList{"lost-to-throttling"});
    }

    void bodiesTellCallsApartButBoundariesDoNot()
    {
        Watch watch;
        const auto form = [](const std::string& boundary) {
            return Headers{{"Content-Type", "multipart/form-data; boundary=" + boundary}};
        };
        watch.end(watch.arrive(0s, "/a", 1, form("XX"), "--XX one --XX--"), 500);
        watch.end(watch.arrive(1s, "/a", 1, form("YY"), "--YY two --YY--"), 200);
        watch.end(watch.arrive(2s, "/a", 1, form("ZZ"), "--ZZ one --ZZ--"), 200);
        QCOMPARE(watch.places(), "1.1 2.1 1.2");
    }

    void keysGroupOverlappingCallsForCertain()
    {
        Watch watch;
        const auto first = watch.arrive(0s, "/a", 1, {{"my-key", "1"}}, "at 0");
        watch.end(watch.arrive(0s, "/a", 2, {{"my-key", "2"}}), 429);
        watch.end(first, 429);
        watch.end(watch.arrive(100ms, "/a", 2, {{"my-key", "1"}}, "at 100"), 200);
        QCOMPARE(watch.places(), "2.1 1.1 1.2");
        QCOMPARE(watch.findings(), QStringList{"retried-before-hint"});
    }

    void aRetryCountTellsANewCallFromARetry()
    {
        Watch watch;
        watch.end(watch.arrive(0s, "/a", 1, {{"X-Stainless-Retry-Count", "0"}}), 500);
        watch.end(watch.arrive(1s, "/a", 1, {{"X-Stainless-Retry-Count", "0"}}), 200);
        watch.end(watch.arrive(2s, "/a", 1, {{"amz-sdk-request", "attempt=2; max=3"}}), 200);
        QCOMPARE(watch.places(), "1.1 2.1 1.2");
        QCOMPARE(watch.findings(), QStringList());
    }

    void overlappingCallsAreAGuessAndCarryNoFinding()
    {
        // Never two in flight: the second caller looks like an early retry of the first.
        Watch watch;
        watch.end(watch.arrive(0s, "/a", 1), 429);
        watch.end(watch.arrive(20ms, "/a", 2), 429);
        watch.end(watch.arrive(1100ms, "/a", 1), 200);
        watch.end(watch.arrive(1200ms, "/a", 2), 200);
        QCOMPARE(watch.store.summary().progress.succeeded, 2U);
        QCOMPARE(watch.store.summary().progress.calls(), 2U);
        QCOMPARE(watch.findings(), QStringList{"grouping-is-a-guess"});
    }

    void identicalCallsAreDoubtedOnlyOnceOneIsRepeated()
    {
        Watch watch;
        watch.end(watch.arrive(0s, "/a"), 200);
        watch.end(watch.arrive(1s, "/a"), 500);
        QCOMPARE(watch.findings(), QStringList());
        watch.end(watch.arrive(2s, "/a"), 200);
        QCOMPARE(watch.findings(), QStringList{"identical-calls"});
    }

    void aClientThatWasCutShortHasNotGivenUp()
    {
        Watch watch;
        watch.end(watch.arrive(0s, "/a"), 500);
        watch.tracker.handleStop(Reason::RunTime);
        watch.flush(Instant{1s});
        QCOMPARE(watch.store.summary().progress.unfinished(), 1U);
        QCOMPARE(watch.store.rows()[0].reason, Reason::RunTime);
    }
};

RATESCOPE_TEST(CallTrackerTest)

} // namespace ratescope::test

#include "CallTrackerTest.moc"
