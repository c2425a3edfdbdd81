#include "core/results/Breakdown.h"

#include "core/attempts/Wording.h"
#include "core/base/Units.h"
#include "core/export/AttemptExports.h"
#include "core/export/AttemptJson.h"
#include "core/limits/LimitText.h"
#include "core/results/Replay.h"
#include "tests/support/Test.h"
#include "tests/support/pacing/Simulated.h"

#include <rapidcheck.h>

namespace ratescope::test {
namespace {

Attempt served(std::uint16_t request, float cost = 0)
{
    return {.number = 1, .status = 200, .request = request, .costs = {cost}};
}

Attempt refusedBy(std::uint8_t limit, std::uint16_t request = 0)
{
    return {.hint = Duration(1s),
            .call = 7,
            .number = 1,
            .status = 429,
            .outcome = Outcome::Throttled,
            .reason = Reason::NotRetried,
            .refusedBy = limit,
            .request = request};
}

Attempt withQuota(Attempt attempt, float remaining, float limit)
{
    attempt.quotaRemaining = remaining;
    attempt.quotaLimit = limit;
    return attempt;
}

std::shared_ptr<RunStore> storeOf(RunNames names, std::vector<Attempt> attempts)
{
    auto store = std::make_shared<RunStore>();
    store->add(RunBatch{.attempts = std::move(attempts),
                        .names = std::make_shared<const RunNames>(std::move(names))});
    return store;
}

/// Those about the limits.
std::string findingsIn(RunNames names, std::vector<Attempt> attempts)
{
    std::string text;
    for (const auto& finding : storeOf(std::move(names), std::move(attempts))->summary().findings())
        text += finding.id == "calls-lost" ? "" : finding.text;
    return text;
}

std::string csvOf(const std::shared_ptr<RunStore>& store)
{
    std::string csv;
    writeCsv(storedRun(store), [&](std::string_view text) { csv += text; });
    return csv;
}

} // namespace

class BreakdownTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void totalsAreKeptByRequestLimitAndUnit()
    {
        const auto run = storeOf({{"list", "search"}, {"burst", "hourly"}, {"points"}},
                                 {served(0, 0.1F), served(0, 0.1F), served(1, 5), refusedBy(1),
                                  refusedBy(2, 1), refusedBy(2, 1), refusedBy(0, 1)});
        RunStore replayed;
        replayed.add(nextPart(*run, replayed, never));
        for (const auto* store : {run.get(), &replayed}) {
            const auto& summary = store->summary();
            QCOMPARE(describeRefusals(refusalsByLimit(summary.totals, store->names())),
                     "2 by hourly, 1 by burst, 1 by an unknown limit");
            QCOMPARE(describeCosts(costsByUnit(summary.totals, store->names())), "5.2 points");
            QCOMPARE(requestRows(summary).at(2),
                     (std::vector<std::string>{"search", "4", "1", "4", "3", describeDuration(0s),
                                               "5 points"}));
        }
        VERIFY_CONTAINS(logLine(refusedBy(2, 1), run->names()),
                        "call 7 (search) attempt 1: 429, refused by hourly.");
    }

    void oneUnnamedLimitReadsAsPlainlyAsNone()
    {
        const auto store = storeOf({.limits = {std::string(unnamedLimit)}}, {refusedBy(1)});
        QVERIFY(refusalsByLimit(store->summary().totals, store->names()).empty());
        QCOMPARE(logLine(refusedBy(1), store->names()), logLine(refusedBy(0)));
        QCOMPARE(attemptJsonLine(refusedBy(1), store->names()), attemptJsonLine(refusedBy(0), {}));
        VERIFY_CONTAINS(csvOf(store), ",sent_at\r\n");
    }

    void aServersWordsStayText()
    {
        const auto store = storeOf({.limits = {"=A1,\"x\"\n"}, .units = {"a,b"}}, {refusedBy(1)});
        VERIFY_CONTAINS(csvOf(store), ",sent_at,refused_by,\"cost_a,b\"\r\n");
        VERIFY_CONTAINS(csvOf(store), ",\"'=A1,\"\"x\"\"");
        QCOMPARE(parseJson(attemptJsonLine(refusedBy(1), store->names()))["refused_by"]
                     .get<std::string>(),
                 store->names().limits[0]);
        QVERIFY(logLine(refusedBy(1), store->names()).find('\n') == std::string::npos);
    }

    void tooFewTokensForTheCallAreNoRoom()
    {
        const RunNames tokens{.units = {"tokens"}};
        const auto first = withQuota(served(0, 600), 900, 5000);
        QCOMPARE(findingsIn(tokens, {first, withQuota(refusedBy(0), 300, 5000)}), "");
        QCOMPARE(findingsIn(tokens, {withQuota(refusedBy(0), 300, 5000), first}), "");
        VERIFY_CONTAINS(findingsIn(tokens, {first, withQuota(refusedBy(0), 900, 5000)}),
                        "Remaining was above zero");
        QCOMPARE(findingsIn(tokens, std::vector(6, withQuota(served(0, 600), 4400, 5000))), "");
        VERIFY_CONTAINS(findingsIn(tokens, std::vector(6, withQuota(served(0, 600), 5000, 5000))),
                        "did not fall");
    }

    void aHintIsNotBlamedForAnotherLimit()
    {
        auto hinted = refusedBy(1);
        hinted.wait = Duration(1s);
        auto retry = refusedBy(2);
        retry.sent = Instant{2s};
        const RunNames two{.limits = {"burst", "hourly"}};
        QCOMPARE(findingsIn(two, {served(0), hinted, retry}), "");
        QCOMPARE(findingsIn(two, {served(0), hinted, retry, retry}),
                 "The limit hourly caused the most refusals: 2 of 3.");
    }

    void aFindingOfOneRequestIsNotHiddenByTheOthers()
    {
        auto retry = refusedBy(0, 1);
        retry.number = 2;
        VERIFY_CONTAINS(findingsIn({.requests = {"list", "search"}}, {served(0), retry}),
                        "search: The endpoint failed every time");
    }

    void aPartThatSomeRunsLackCountsAsZeroInThem()
    {
        Score all;
        for (const auto& attempts :
             {std::vector{served(0)}, std::vector(6, refusedBy(1)), std::vector{served(0)}})
            all.add(scoreOfRun({}, storeOf({.limits = {"burst"}}, attempts)->summary()));
        QCOMPARE(all.parts().size(), 1U);
        QCOMPARE(describeSpread(Measure::Refusals, all.parts()[0].spread), "2 (0 to 6)");
    }

    void aLimitsTrueAndAdvertisedRoomShareALane()
    {
        for (const auto& [limits, lanes] :
             {std::pair("10/s,hint=x-ratelimit", 1U), {"10/s,hint=ietf; 30/6s,hint=ietf", 2U}}) {
            auto profile = profileWith({"traffic.calls=40"});
            profile.simulation.limit = parseLimits(limits);
            const auto run = simulateToStore({RunKind::Simulated, profile}, neverStop);
            QCOMPARE(run->roomLanes().size(), lanes);
            for (const auto& lane : run->roomLanes())
                QVERIFY(!lane.trueLevel.isEmpty() && !lane.advertised.isEmpty());
        }
    }

    void aLaneIsBoundedByItsWidthAndHidesNoDip()
    {
        QVERIFY(rc::check([] {
            const auto points = *rc::gen::container<std::vector<std::pair<int, int>>>(
                rc::gen::pair(rc::gen::inRange(1, 50), rc::gen::inRange(0, 101)));
            const Duration step(*rc::gen::inRange(1, 400));
            RoomSeries series;
            Instant end;
            for (const auto& [gap, percent] : points)
                series.add(end += Duration(gap), percent / 100.0);
            const auto stretches = series.stretches({Instant(), end}, step);
            RC_ASSERT(std::ssize(stretches) <= 2 * (end.time_since_epoch() / step + 1));
            Instant at;
            for (const auto& point : points) {
                at += Duration(point.first);
                const double share = point.second / 100.0;
                const bool shown = std::ranges::any_of(stretches, [&](const auto& stretch) {
                    return stretch.time.contains(at) && stretch.low <= share &&
                           share <= stretch.high;
                });
                RC_ASSERT(shown);
            }
        }));
    }
};

RATESCOPE_TEST(BreakdownTest)

} // namespace ratescope::test

#include "BreakdownTest.moc"
