#include "core/results/Figures.h"
#include "tests/support/Test.h"
#include "tests/support/pacing/Simulated.h"

namespace ratescope::test {
namespace {

Summary simulated(const std::vector<std::string>& settings)
{
    return simulatedWith(settings)->summary();
}

/// Empty if there is no such finding.
std::string found(const Summary& summary, std::string_view id)
{
    const auto findings = summary.findings();
    const auto finding = std::ranges::find(findings, id, &Finding::id);
    return finding == findings.end() ? "" : finding->text;
}

Summary herd(const std::string& setting)
{
    return simulated({"traffic.calls=60", "traffic.concurrency=60", "policy.attempts=30",
                      "policy.base=1s", "policy.cap=1s", "simulation.limit=10/s", setting});
}

} // namespace

/// Whole simulated runs, and what a person would say of them.
class FindingsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aQuietRunHasNone()
    {
        QVERIFY(simulated({"traffic.calls=200", "traffic.concurrency=4", "traffic.rate=8/s"})
                    .findings()
                    .empty());
    }

    void aStormInAnOutageIsNamedWithTheCallsItLost()
    {
        const auto storm =
            simulated({"traffic.calls=160", "traffic.concurrency=160", "traffic.rate=20/s",
                       "policy.attempts=10", "policy.backoff=constant", "policy.base=200ms",
                       "demo.outage-at=1s", "demo.outage-for=6s"});
        VERIFY_CONTAINS(found(storm, "retry-storm"),
                        grouped(storm.totals.attempts) + " attempts for 160 calls");
        VERIFY_CONTAINS(found(storm, "outage"), "from 1 s on");
        VERIFY_CONTAINS(found(storm, "calls-lost"),
                        grouped(storm.progress.failed) + " calls were lost (503)");
    }

    void scatteredErrorsAreNoOutage()
    {
        const auto run = simulated({"traffic.calls=5000", "demo.errors=60%"});
        QCOMPARE(found(run, "outage"), "");
        VERIFY_CONTAINS(found(run, "many-errors"), "% of the attempts met an error");
    }

    void wavesComeOnlyWithoutJitter()
    {
        VERIFY_CONTAINS(found(herd("policy.jitter=none"), "retries-in-waves"),
                        "waves of up to 50 calls");
        QCOMPARE(found(herd("policy.jitter=full"), "retries-in-waves"), "");
    }

    void aLongWindowShowsAndAShortOneDoesNot()
    {
        const auto against = [](const std::string& limit) {
            return found(simulated({"traffic.calls=200", "traffic.concurrency=50",
                                    "traffic.rate=20/s", limit}),
                         "long-refusal");
        };
        VERIFY_CONTAINS(against("simulation.limit=40/min"), "from 2 s on");
        QCOMPARE(against("simulation.limit=10/s"), "");
    }

    void aQueueShowsInTheLatency()
    {
        const auto run = simulated({"traffic.calls=100", "traffic.concurrency=10",
                                    "simulation.limit=token-bucket:rate=5/s,capacity=80,queue"});
        VERIFY_CONTAINS(found(run, "slow-answers"), "may queue");
    }

    void repeatedWritesAndSpentBudgetsAreCounted()
    {
        Summary charged;
        charged.add(RunBatch{.events = {{Instant(), RunEvent::Charges{46, 30}}}});
        VERIFY_CONTAINS(found(charged, "writes-repeated"), "46 writes for 30 calls");
        VERIFY_CONTAINS(
            found(simulated({"traffic.calls=500", "demo.errors=40%", "policy.run-attempts=100"}),
                  "budget-spent"),
            "100 attempts were used up");
    }

    void aProbesRefusalsAreNoFailures()
    {
        const Attempt accepted{.number = 1, .status = 200, .reason = Reason::Measured};
        auto refused = accepted;
        refused.outcome = Outcome::Throttled;
        refused.hint = Duration(1s);
        RunBatch batch{.attempts = std::vector(30, refused),
                       .progress = {.started = 31, .succeeded = 1, .failed = 30},
                       .now = Instant{2s}};
        batch.attempts.push_back(accepted);
        Summary probe;
        probe.add(batch);
        QCOMPARE(conclusion(probe), "A probe of 31 requests in 2 s: 1 accepted, 30 refused.");
        QVERIFY(probe.findings().empty());
        const auto figure = figureOf(FigureKind::Lost, probe);
        QVERIFY(figure.caption == "Refused" && figure.text == "30" && !figure.isAlarming);
    }

    void aRunThatIsQuickerForLosingCallsIsNotBetter()
    {
        const auto waves = herd("policy.jitter=none");
        const auto spread = herd("policy.jitter=full");
        const auto lossy = herd("policy.attempts=1");
        QVERIFY(trendOf(FigureKind::Succeeded, waves, spread) == Trend::Same);
        QVERIFY(trendOf(FigureKind::Lost, waves, lossy) == Trend::Worse);
        QVERIFY(trendOf(FigureKind::Lost, lossy, waves) == Trend::Better);
        QVERIFY(trendOf(FigureKind::Time, waves, lossy) == Trend::Unjudged);
    }

    void anEarlierRateIsTheSameQuantityAsTheLater()
    {
        const Summary held{.progress = {.planned = 21, .started = 21, .succeeded = 20},
                           .elapsed = 4s};
        auto behind = held;
        behind.progress.succeeded = 4;
        behind.progress.asked = 101;
        behind.progress.lastStart = Instant{2s};
        QCOMPARE(figureOf(FigureKind::Rate, behind).text, "10/s");
        QCOMPARE(earlierFigureOf(FigureKind::Rate, behind, held).text, "1/s");
        QVERIFY(trendOf(FigureKind::Rate, behind, held) == Trend::Better);
    }

    void aSimulatedLaneRefillsBetweenArrivals()
    {
        const auto laneOf = [](const std::string& limit) {
            return simulatedWith(
                       {"traffic.calls=2", "traffic.rate=6/min", "simulation.limit=" + limit})
                ->roomLanes()
                .at(0)
                .trueLevel;
        };
        const auto bucket = laneOf("token-bucket:rate=1/8s,capacity=1");
        QVERIFY(std::abs(bucket.at(Instant{4s}).value_or(0) - 0.5) < 0.05);
        for (const auto* limit : {"1/2s", "concurrency:limit=1"}) {
            QCOMPARE(laneOf(limit).at(Instant{5ms}), std::optional(0.0));
            QCOMPARE(laneOf(limit).at(Instant{3s}), std::optional(1.0));
        }
    }
};

RATESCOPE_TEST(FindingsTest)

} // namespace ratescope::test

#include "FindingsTest.moc"
