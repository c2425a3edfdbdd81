#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/charts/TimeChart.h"
#include "ui/sim/PlanPage.h"

#include <QTableWidget>

namespace ratescope::test {

class ConfirmWindowTest : public QObject {
    Q_OBJECT

    static constexpr int patienceMs = 90'000;

    /// The job is the demo's, cut to `calls` and sent as fast as it can be.
    [[nodiscard]] static bool plan(WindowDriver& window, const QString& calls)
    {
        window.type("traffic.calls", calls);
        window.type("traffic.rate", "");
        window.press(Qt::CTRL | Qt::Key_T);
        const auto& page = window.find<PlanPage>("planPage");
        return QTest::qWaitFor([&] { return page.choice() != nullptr; }, patienceMs);
    }

    [[nodiscard]] static bool waitForVerdict(WindowDriver& window)
    {
        return QTest::qWaitFor(
            [&] { return window.textOf("confirmationVerdict").startsWith("The live run"); },
            patienceMs);
    }

    /// Each measure with its range.
    static QStringList firstRowOf(WindowDriver& window, const QString& name)
    {
        const auto& table = window.find<QTableWidget>(name);
        QStringList cells;
        for (int column = 1; table.rowCount() > 0 && column < table.columnCount(); ++column)
            cells.push_back(table.item(0, column)->data(Qt::AccessibleTextRole).toString());
        return cells;
    }

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void onePolicyHasOneSetOfFigures()
    {
        WindowDriver window;
        window.bench.document.edit("doubt",
                                   [](Profile& profile) { profile.simulation.doubt = 0.1; });
        QVERIFY(plan(window, "14"));
        window.click("applyChoice button");
        const auto figures = firstRowOf(window, "trials");
        const auto finish = figures.front().section(", ", 0, 0);
        QCOMPARE(window.textOf("planFinish"), "Done in " + finish);
        QTRY_VERIFY_WITH_TIMEOUT(window.textOf("confirmationVerdict").contains("about " + finish),
                                 patienceMs);

        window.press(Qt::CTRL | Qt::Key_K);
        QTRY_COMPARE_WITH_TIMEOUT(firstRowOf(window, "comparison"), figures, patienceMs);
        window.click("confirmChoice");
        QTRY_COMPARE_WITH_TIMEOUT(firstRowOf(window, "confirmation"), figures, patienceMs);
    }

    void aLaterRunTakesNothingOfTheConfirmation()
    {
        WindowDriver window;
        QVERIFY(plan(window, "3"));
        window.click("confirmChoice");
        QVERIFY(waitForVerdict(window));
        QVERIFY(window.findInSight("attemptsChart"));

        QVERIFY(window.runToEnd());
        const auto findings = window.textOf("findingsPane");
        VERIFY_CONTAINS(findings, "The previous run");
        QVERIFY2(!findings.contains("Changed since"), qPrintable(findings));
        window.reveal("confirmation");
        QVERIFY(!window.findInSight("attemptsChart"));
    }

    void itKeepsToABudgetThatIsNotInTheProfile()
    {
        const ScriptedServer server(QByteArrayList{response(500)});
        WindowDriver window;
        window.type("url", server.url());
        window.click("simulate button");
        window.paste("simulation.limit", "100/s");
        window.bench.document.edit("budget",
                                   [](Profile& profile) { profile.probe.maxRequests = 4; });
        QVERIFY(plan(window, "3"));
        window.click("confirmChoice");
        QTRY_VERIFY_WITH_TIMEOUT(window.bench.run.store().info().kind == RunKind::Live &&
                                     window.bench.run.state() != RunState::Empty,
                                 patienceMs);
        // An edit that reached the run would lift its bounds.
        QVERIFY(!window.bench.document.isLive());
        QVERIFY(waitForVerdict(window));
        QCOMPARE(server.requests().size(), 4);
    }

    void theFocusGoesToTheRunsButtonsAndComesBack()
    {
        WindowDriver window;
        QVERIFY(plan(window, "100"));
        const auto focus = [&] { return window.bench.window.focusWidget()->objectName(); };
        window.reveal("confirmChoice").setFocus();
        window.press(Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(window.bench.run.isUnderWay(), patienceMs);
        QCOMPARE(focus(), "pause button");
        window.press(Qt::CTRL | Qt::Key_Period);
        QVERIFY(waitForVerdict(window));
        QCOMPARE(focus(), "confirmChoice");
    }

    void theLargeTypeOfFullScreenStaysOnTheRunPage()
    {
        WindowDriver window;
        QVERIFY(plan(window, "3"));
        window.click("confirmChoice");
        QVERIFY(waitForVerdict(window));
        auto& chart = window.find<TimeChart>("attemptsChart");
        const auto heading = [&] {
            chart.refresh();
            const auto corner = chart.placedLegend().front().area.bottomRight().toPoint();
            return chart.viewport()->grab(QRect(QPoint(), corner)).toImage();
        };
        const auto usual = heading();
        window.press(Qt::Key_F11);
        QTRY_VERIFY(heading() != usual);
        window.press(Qt::CTRL | Qt::Key_3);
        QVERIFY(window.findInSight("confirmation") && chart.isVisible());
        QTRY_COMPARE(heading(), usual);
    }
};

RATESCOPE_TEST(ConfirmWindowTest)

} // namespace ratescope::test

#include "ConfirmWindowTest.moc"
