#include "tests/support/world/Program.h"
#include "tests/support/world/RealServers.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/charts/StatusChart.h"
#include "ui/charts/TradeOffPlot.h"
#include "ui/sim/PlanPage.h"

#include <QComboBox>
#include <QSlider>
#include <QTabWidget>
#include <QTableWidget>

#include <set>

namespace ratescope::test {
namespace {

constexpr int patienceMs = 90'000;

bool showsSimulationOfTheProfile(const WindowDriver& window)
{
    const auto& info = window.bench.run.store().info();
    return info.kind == RunKind::Simulated && info.profile == window.profile();
}

QString cellOf(WindowDriver& window, const QString& table, int row,
               std::optional<Measure> measure = {})
{
    const auto* item =
        window.find<QTableWidget>(table).item(row, measure ? static_cast<int>(*measure) + 1 : 0);
    return item ? item->text() : QString();
}

} // namespace

class SimulationWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void theChartsFollowASliderWhileItIsHeldAndNothingIsSent()
    {
        const auto nginx = Nginx::limitedTo(20, 4);
        WindowDriver window;
        window.type("url", nginx.url());
        window.click("simulate button");
        window.type("simulation.limit", "fixed-window:limit=5,window=1s");
        QTRY_VERIFY_WITH_TIMEOUT(showsSimulationOfTheProfile(window), patienceMs);
        VERIFY_CONTAINS(window.textOf("simulationState"), "Simulated");
        const auto before = window.bench.run.wholeRun();

        auto& slider = *window.reveal("policy.base").parentWidget()->findChild<QSlider*>();
        const QPoint handle(slider.width() * slider.value() / slider.maximum(),
                            slider.height() / 2);
        QTest::mousePress(&slider, Qt::LeftButton, {}, handle);
        QTest::mouseMove(&slider, handle + QPoint(30, 0));
        QVERIFY(window.profile().policy.backoff.base > before->info().profile.policy.backoff.base);
        QTRY_VERIFY_WITH_TIMEOUT(showsSimulationOfTheProfile(window), patienceMs);
        QVERIFY(slider.isSliderDown());
        QVERIFY(window.rows() != before->rows());
        QTest::mouseRelease(&slider, Qt::LeftButton, {}, handle + QPoint(30, 0));

        window.click("run button");
        window.click("newSeed");
        QTRY_COMPARE_WITH_TIMEOUT(window.bench.run.store().info().seed, 2U, patienceMs);
        QCOMPARE(nginx.log().size(), 0);
    }

    void theDemosErrorsDoNotFollowTheUserToAnotherApi()
    {
        WindowDriver window;
        window.click("simulate button");
        QCOMPARE(window.textOf("simulatedFaults"), "with 6% errors");
        window.type("url", "https://api.example.invalid/items");
        window.paste("simulation.limit", "concurrency:limit=5");
        QTRY_VERIFY_WITH_TIMEOUT(showsSimulationOfTheProfile(window), patienceMs);
        QCOMPARE(window.textOf("simulatedFaults"), "");
        QCOMPARE(window.bench.run.store().summary().totals.count(Outcome::Transient), 0U);

        const auto& tabs = window.find<QTabWidget>("editorTabs");
        const int demoTab = tabs.count() - 1;
        QVERIFY(tabs.isTabVisible(demoTab));
        window.click("simulate button");
        QVERIFY(!tabs.isTabVisible(demoTab));
    }

    void thePlanFollowsTheJobAndAMistakeLeadsBackToIt()
    {
        WindowDriver window;
        window.press(Qt::CTRL | Qt::Key_K);
        QVERIFY(window.find("comparePane").isVisible());
        window.press(Qt::CTRL | Qt::Key_T);
        QVERIFY(!window.find("comparePane").isVisible());
        window.type("traffic.calls", "7");
        const auto& plan = window.find<PlanPage>("planPage");
        QTRY_VERIFY_WITH_TIMEOUT(plan.choice(), patienceMs);
        QVERIFY(plan.choice()->score[Measure::Attempts].mean < 14);
        VERIFY_CONTAINS(window.textOf("planFinish"), "Done in ");

        window.type("traffic.calls", "7x");
        window.click("run button");
        VERIFY_CONTAINS(window.banner(), "Nothing was sent. Calls");
        QCOMPARE(window.bench.window.currentPage(), PageId::Plan);
        QCOMPARE(window.bench.window.focusWidget()->property("text"), "7x");
    }

    void thePlanSetsTheCallsAtOnceAndNamesWhatConfirmLeavesOut()
    {
        WindowDriver window;
        window.type("url", "https://api.example.invalid/items");
        window.click("simulate button");
        window.paste("simulation.limit", "10/s; 50/day");
        window.press(Qt::CTRL | Qt::Key_T);
        window.type("traffic.rate", "");
        window.type("traffic.concurrency", "1");
        window.paste("simulation.latency", "800ms");
        window.type("traffic.calls", "40");
        const auto& plan = window.find<PlanPage>("planPage");
        QTRY_VERIFY_WITH_TIMEOUT(plan.choice(), patienceMs);
        QCOMPARE(window.textOf("plan: Limit that binds"), "10 requests a second.");
        QCOMPARE(window.textOf("confirmChoice"), "Confirm with 25 live calls");
        VERIFY_CONTAINS(window.textOf("confirmationVerdict"), "does not reach 50 requests a day");
        window.type("probe.max-requests", "20");
        QCOMPARE(window.textOf("confirmChoice"), "Confirm with 18 live calls");

        window.click("applyChoice button");
        QCOMPARE(window.profile().traffic.concurrency, 10U);
        QCOMPARE(window.profile().policy.pacing, Pacing::Known);
        QVERIFY(plan.choice() && !window.find("applyChoice button").isEnabled());

        const auto report = window.folder.filePath("plan.html");
        window.typeInDialog(report);
        window.click("exportPlan");
        QTRY_VERIFY_WITH_TIMEOUT(contentsOf(report).contains("10 are needed"), patienceMs);

        window.type("traffic.calls", "60");
        QTRY_VERIFY_WITH_TIMEOUT(plan.choice(), patienceMs);
        VERIFY_CONTAINS(window.textOf("plan: Quota"), "does not fit in 50 requests a day");
    }

    void aPlanWithNoLimitLeadsToTheLimits()
    {
        WindowDriver window;
        window.type("url", "https://api.example.invalid/items");
        window.press(Qt::CTRL | Qt::Key_3);
        QVERIFY(!window.find("applyChoice button").isEnabled());
        window.click("Go to Limits");
        QCOMPARE(window.bench.window.currentPage(), PageId::Limits);
    }

    void aRealRequestEndsSimulateMode()
    {
        WindowDriver window;
        window.click("simulate button");
        QTRY_VERIFY_WITH_TIMEOUT(showsSimulationOfTheProfile(window), patienceMs);
        window.click("sendOnce button");
        QVERIFY(window.waitForEnd());
        QVERIFY(!window.find("simulationBar").isVisible());
        QCOMPARE(window.bench.run.store().info().kind, RunKind::Live);
    }

    void trafficTooLargeIsExplainedUntilItIsPutRight()
    {
        WindowDriver window;
        window.click("simulate button");
        window.paste("traffic.calls", "900000000");
        QTRY_VERIFY_WITH_TIMEOUT(window.banner().contains("at most 100,000,000 calls"), patienceMs);
        window.paste("traffic.calls", "9");
        QTRY_VERIFY_WITH_TIMEOUT(showsSimulationOfTheProfile(window), patienceMs);
        QCOMPARE(window.banner(), "");
    }

    void compareAlignsPoliciesWithARunAlreadyMade()
    {
        WindowDriver window;
        window.type("traffic.calls", "25");
        QVERIFY(window.runToEnd());
        window.press(Qt::CTRL | Qt::Key_K);
        window.choose("contender 3", "none");
        auto& last = window.find<QComboBox>("contender 4");
        window.choose("contender 4", last.itemText(last.count() - 1));
        QTRY_VERIFY_WITH_TIMEOUT(cellOf(window, "comparison", 3).contains(" on "), patienceMs);
        QCOMPARE(cellOf(window, "comparison", 2, Measure::Attempts), "25");
        QCOMPARE(cellOf(window, "comparison", 3, Measure::Attempts),
                 QString::number(window.rows().size()));

        const auto charts = window.find("comparePane").findChildren<TimeChart*>();
        QCOMPARE(charts.size(), 4);
        for (auto* chart : charts) {
            QTRY_COMPARE(chart->plotMap().time.to, charts.first()->plotMap().time.to);
            QTRY_COMPARE(chart->plotMap().top, charts.first()->plotMap().top);
        }

        const auto report = window.folder.filePath("report.html");
        window.typeInDialog(report);
        window.click("exportComparison");
        QTRY_VERIFY_WITH_TIMEOUT(contentsOf(report).contains("aws-adaptive"), patienceMs);

        window.find<QTableWidget>("comparison").selectRow(2);
        window.click("usePolicy");
        QCOMPARE(window.profile().policy.attempts, 1U);
    }

    void compareDrawsBarsOfOneWidth()
    {
        WindowDriver window;
        window.type("traffic.rate", "");
        window.press(Qt::CTRL | Qt::Key_K);
        // Without retries its attempts are all in one burst, for which narrow bars would do.
        window.choose("contender 3", "none");
        QTRY_COMPARE_WITH_TIMEOUT(cellOf(window, "comparison", 2), "none", patienceMs);
        std::set<Duration> slices;
        for (auto* chart : window.find("comparePane").findChildren<TimeChart*>()) {
            QTRY_VERIFY(chart->marksDrawn() > 0);
            chart->refresh();
            slices.insert(dynamic_cast<StatusChart&>(*chart).slice());
        }
        QCOMPARE(slices.size(), 1U);
    }

    void aTunedPolicyIsAppliedAndConfirmedOnNginx()
    {
        const auto nginx = Nginx::limitedTo(20, 10);
        WindowDriver window;
        window.type("url", nginx.url());
        window.type("traffic.calls", "40");
        window.type("traffic.rate", "");
        window.click("simulate button");
        window.paste("simulation.limit", "token-bucket:rate=20/s,capacity=11");
        window.press(Qt::CTRL | Qt::Key_T);
        window.choose("goal", "Done by a deadline");
        window.type("deadline", "1s");
        window.press(Qt::Key_Return);
        const auto& plan = window.find<PlanPage>("planPage");
        QTRY_VERIFY_WITH_TIMEOUT(plan.choice(), patienceMs);
        VERIFY_CONTAINS(window.textOf("plan: Goal"), "cannot be met");

        window.choose("goal", "Fewest refusals");
        QTRY_VERIFY_WITH_TIMEOUT(plan.choice(), patienceMs);
        const auto* best = plan.choice();
        auto& plot = window.find<TradeOffPlot>("tradeOff");
        const auto worst =
            static_cast<std::size_t>(window.find<QTableWidget>("trials").rowCount() - 1);
        QTest::mouseClick(plot.viewport(), Qt::LeftButton, {}, plot.positionOf(worst).toPoint());
        QVERIFY(plan.choice() != best);
        window.find<QTableWidget>("trials").selectRow(0);
        window.click("applyChoice button");
        QCOMPARE(window.profile().policy, best->policy);

        window.click("confirmChoice");
        QTRY_COMPARE_WITH_TIMEOUT(cellOf(window, "confirmation", 1), "measured", patienceMs);
        QCOMPARE(cellOf(window, "confirmation", 0, Measure::Attempts), "40");
        QCOMPARE(cellOf(window, "confirmation", 1, Measure::Lost), "0");
        VERIFY_CONTAINS(window.textOf("confirmationVerdict"), "The live run ");
        VERIFY_CONTAINS(window.bench.run.store().info().profile.caption, "a job of 40 calls");
        QCOMPARE(cellOf(window, "confirmation", 1, Measure::Attempts),
                 QString::number(nginx.log(40).size()));
    }
};

RATESCOPE_TEST(SimulationWindowTest)

} // namespace ratescope::test

#include "SimulationWindowTest.moc"
