#include "core/base/Random.h"
#include "core/results/Replay.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace ratescope::test {
namespace {

/// A call a millisecond, every fifth of them throttled, ending somewhat out of order.
void fill(RunStore& store, std::uint32_t from, std::uint32_t to)
{
    Random random(from);
    RunBatch batch{.now = Instant{to * 1ms}};
    for (auto call = from; call < to; ++call) {
        auto& attempt = batch.attempts.emplace_back(Attempt{
            .latency = random.between(0ms, 20ms), .call = call + 1, .number = 1, .status = 200});
        attempt.sent = Instant{call * 1ms + 20ms} - attempt.latency;
        if (call % 5 == 0) {
            attempt.outcome = Outcome::Throttled;
            attempt.wait = random.between(0ms, 200ms);
        }
    }
    store.add(batch);
}

} // namespace

class RunStoreTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLoneFailureAmongAMillionIsDrawnAndLittleElse()
    {
        RunStore store;
        fill(store, 0, 500'000);
        store.add(Attempt{.sent = Instant{500s}, .call = 500'000, .outcome = Outcome::Permanent});
        fill(store, 500'000, 1'000'000);
        int marks = 0;
        int failures = 0;
        store.forEachAttemptMark(
            {{Instant(), store.now()}, 0, 1'000'000, 2500ms, 15'000}, [&](Row row, const Mark&) {
                ++marks;
                failures += store.rows()[row].outcome == Outcome::Permanent ? 1 : 0;
            });
        QCOMPARE(failures, 1);
        QVERIFY(marks > 400 && marks < 1500);
    }

    void everyAttemptAndWaitInViewLiesUnderSomethingDrawn()
    {
        QVERIFY(rc::check([] {
            const Instant from{*rc::gen::inRange(0, 600) * 1ms};
            const Viewport view{{from, from + *rc::gen::inRange(1, 600) * 1ms},
                                0,
                                1000,
                                *rc::gen::inRange(1, 30'000) * 1us,
                                *rc::gen::inRange(1, 800) / 10.0};
            RunStore store;
            std::vector<Mark> marks;
            std::vector<WaitSpans::Span> spans;
            // Drawn twice, since the second drawing builds on what the first filed.
            for (const std::uint32_t start : {0, 300}) {
                fill(store, start, start + 300);
                marks.clear();
                spans.clear();
                store.forEachAttemptMark(view,
                                         [&](Row, const Mark& mark) { marks.push_back(mark); });
                store.forEachWaitSpan(view, [&](const auto& span) { spans.push_back(span); });
            }

            const auto extent = store.extentIn(view.time);
            for (const auto& attempt : store.rows()) {
                if (!view.time.contains(attempt.sent))
                    continue;
                RC_ASSERT(extent.firstCall <= attempt.call && attempt.call <= extent.lastCall);
                RC_ASSERT(std::ranges::any_of(marks, [&](const Mark& mark) {
                    return outcomeAt(mark) == attempt.outcome &&
                           isLoss(mark) == losesCall(attempt.reason) &&
                           std::chrono::abs(mark.time - attempt.sent) <= view.timeStep &&
                           std::abs(static_cast<double>(mark.value) - attempt.call) <=
                               view.valueStep;
                }));
                if (attempt.wait && view.time.contains(attempt.ended()))
                    RC_ASSERT(std::ranges::any_of(spans, [&](const auto& span) {
                        return span.firstCall <= attempt.call && attempt.call <= span.lastCall &&
                               span.time.from <= attempt.ended() &&
                               attempt.ended() + *attempt.wait <= span.time.to + view.timeStep;
                    }));
            }
        }));
    }

    void aReplayInPartsAddsUpToTheRun()
    {
        RunStore whole;
        fill(whole, 0, 1000);
        whole.add(RunBatch{.events = {{Instant(), RunEvent::Edit{"first"}},
                                      {Instant{300ms}, RunEvent::Edit{"second"}}},
                           .progress = {.planned = 1000},
                           .now = Instant{1100ms}});
        RunStore shown;
        shown.add(nextPart(whole, shown, Instant{300ms}));
        QCOMPARE(shown.rows().size(), 281U);
        shown.add(nextPart(whole, shown, Instant{2s}));
        QVERIFY(shown.rows() == whole.rows() && shown.events() == whole.events());
    }
};

RATESCOPE_TEST(RunStoreTest)

} // namespace ratescope::test

#include "RunStoreTest.moc"
