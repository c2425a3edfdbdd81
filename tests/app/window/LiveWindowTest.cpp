#include "core/attempts/Wording.h"
#include "tests/support/world/RealServers.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/charts/AttemptsChart.h"
#include "ui/charts/ChartImage.h"
#include "ui/charts/ChartStack.h"

#include <QApplication>
#include <QLabel>
#include <QSlider>
#include <QTableView>
#include <QToolTip>
#include <QXmlStreamReader>

namespace ratescope::test {
namespace {

const RunEvent* markerOf(const WindowDriver& window)
{
    const auto& events = window.bench.run.store().events();
    const auto found = std::ranges::find_if(events, &RunEvent::isMarker);
    return found == events.end() ? nullptr : &*found;
}

void aimAt(WindowDriver& window, const QString& url, int calls)
{
    window.type("url", url);
    window.type("traffic.calls", QString::number(calls));
    window.type("traffic.rate", "");
    window.type("traffic.concurrency", "1");
    window.choose("policy.jitter", "none");
    window.type("policy.base", "10ms");
}

} // namespace

class LiveWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void anEditMidRunChangesLaterWaitsAndNginxSawExactlyWhatIsShown()
    {
        const auto nginx = Nginx::limitedTo(20, 4);
        WindowDriver window;
        aimAt(window, nginx.url(), 100'000);
        window.type("traffic.concurrency", "4");
        window.type("policy.attempts", "200");
        window.choose("policy.backoff", "constant");
        window.type("policy.base", "40ms");
        window.click("run button");
        QTRY_VERIFY_WITH_TIMEOUT(
            std::ranges::count(window.rows(), Reason::Backoff, &Attempt::reason) > 5, 30'000);

        window.type("policy.base", "170ms");
        QTest::keyClick(&window.find("policy.base"), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(markerOf(window), 30'000);
        const auto marker = *markerOf(window);
        QCOMPARE(describeEvent(marker), std::string("base 40ms → 170ms"));
        window.type("traffic.calls",
                    QString::number(window.bench.run.store().summary().progress.started + 30));
        QTest::keyClick(&window.find("traffic.calls"), Qt::Key_Return);
        QVERIFY(window.waitForEnd());

        int waitsAfter = 0;
        std::map<int, int> shown;
        for (const auto& attempt : window.rows()) {
            ++shown[attempt.status];
            if (attempt.wait)
                QCOMPARE(*attempt.wait, Duration(attempt.ended() < marker.at ? 40ms : 170ms));
            waitsAfter += attempt.wait && attempt.ended() >= marker.at ? 1 : 0;
        }
        QVERIFY(waitsAfter > 0);

        std::map<int, int> logged;
        for (const auto& line : nginx.log(std::ssize(window.rows())))
            ++logged[line.left(3).toInt()];
        QCOMPARE(logged, shown);
        QCOMPARE(window.find<QTableView>("attemptTable").model()->rowCount(),
                 std::ssize(window.rows()));
        QCOMPARE(window.textOf("summary Attempts").remove(',').toULongLong(), window.rows().size());
        for (const char* chart : {"attemptsChart", "statusChart", "waitsChart"})
            QTRY_VERIFY(window.find<TimeChart>(chart).marksDrawn() > 3);
    }

    void theFirstLaunchIsOneClickFromAPicture()
    {
        WindowDriver window;
        window.click("run button");
        QTRY_VERIFY_WITH_TIMEOUT(
            window.bench.run.store().summary().totals.count(Outcome::Throttled) > 0, 30'000);
        window.click("demo.down");
        QTRY_VERIFY_WITH_TIMEOUT(window.bench.run.store().summary().totals.statuses.contains(503),
                                 30'000);
        QCOMPARE(describeEvent(*markerOf(window)), std::string("outage now off → on"));
    }

    void pauseResumeAndStopActDuringAWait()
    {
        const ScriptedServer server(
            {response(429, {"Retry-After: 1"}), response(429, {"Retry-After: 600"})});
        WindowDriver window;
        aimAt(window, server.url(), 1);
        window.click("run button");
        window.click("pause button");
        QTRY_COMPARE(window.rows().size(), 1U);
        {
            // Once a later run has sat out the same wait, this one's would be over too.
            const ScriptedServer other({response(429, {"Retry-After: 1"}), response(200)});
            WindowDriver later;
            aimAt(later, other.url(), 1);
            QVERIFY(later.runToEnd());
        }
        QCOMPARE(server.requests().size(), 1);

        window.click("pause button");
        QTRY_COMPARE(window.rows().size(), 2U);
        window.click("stop button");
        QVERIFY(window.waitForEnd());
        QCOMPARE(server.requests().size(), 2);
        VERIFY_CONTAINS(window.textOf("findingsPane"), "1 unfinished. The run was stopped.");
    }

    void aMarkExplainsItselfAndSelectsItsAttemptEverywhere()
    {
        const ScriptedServer server(
            {response(403,
                      {"Date: Sun, 06 Nov 1994 08:49:37 GMT", "X-RateLimit-Limit: 60",
                       "X-RateLimit-Remaining: 0", "X-RateLimit-Reset: 784111778"},
                      "<b>slow</b> down"),
             response(200)});
        WindowDriver window;
        aimAt(window, server.url(), 3);
        window.choose("signals.reset-unit", "epoch-seconds");
        QVERIFY(window.runToEnd());

        auto& chart = static_cast<AttemptsChart&>(window.find<TimeChart>("attemptsChart"));
        chart.refresh();
        const auto mark = chart.positionOf(window.rows().front())->toPoint();
        QTest::mouseMove(chart.viewport(), mark + QPoint(1, 0));
        QTRY_VERIFY(QToolTip::text().contains("since the server's hint was 1 s"));
        QTest::mouseClick(chart.viewport(), Qt::LeftButton, {}, mark);
        QCOMPARE(
            window.find<QTableView>("attemptTable").selectionModel()->selectedRows().value(0).row(),
            0);
        QTRY_VERIFY(window.textOf("detailPane").contains("<b>slow</b> down"));
        VERIFY_CONTAINS(window.textOf("detailPane"),
                        "wait 1 s: x-ratelimit-reset, epoch seconds, against the server's Date");
        window.reveal("logPane");
        VERIFY_CONTAINS(window.textOf("logPane"), "call 1 attempt 1: 403. Waits 1 s");
    }

    void zoomAndPanMoveAllChartsUntilFollowingResumes()
    {
        const ScriptedServer server({response(500), response(200)});
        WindowDriver window;
        aimAt(window, server.url(), 20);
        QVERIFY(window.runToEnd());
        auto& charts = window.bench.window.charts();
        const auto whole = charts.view().range();

        QTest::keyClick(&charts.waits(), Qt::Key_Plus);
        const auto zoomed = charts.view().range();
        QVERIFY(zoomed.length() < whole.length());
        auto* surface = charts.attempts().viewport();
        QTest::mousePress(surface, Qt::LeftButton, {}, QPoint(400, 60));
        QTest::mouseMove(surface, QPoint(330, 60));
        QTest::mouseRelease(surface, Qt::LeftButton, {}, QPoint(330, 60));
        QVERIFY(charts.view().range().from > zoomed.from);
        QTRY_COMPARE(charts.statuses().plotMap().time, charts.view().range());

        window.click("follow");
        QCOMPARE(charts.view().range(), whole);
    }

    void theTableFiltersAndSorts()
    {
        const ScriptedServer server(
            {response(200), response(429), response(200), response(404), response(200)});
        WindowDriver window;
        aimAt(window, server.url(), 4);
        QVERIFY(window.runToEnd());
        auto& table = window.find<QTableView>("attemptTable");
        const auto status = [&](int row) { return table.model()->index(row, 3).data().toString(); };

        table.sortByColumn(3, Qt::DescendingOrder);
        QCOMPARE(status(0) + status(1) + status(2), "429404200");
        window.choose("attemptFilter", "Lost calls");
        QCOMPARE(table.model()->rowCount(), 1);
        QCOMPARE(status(0), "404");
    }

    void thePolicyCanBeEditedByKeyboardAlone()
    {
        WindowDriver window;
        window.press(Qt::ALT | Qt::Key_P);
        for (const auto key :
             {Qt::Key_Tab, Qt::Key_7, Qt::Key_Tab, Qt::Key_Tab, Qt::Key_2, Qt::Key_S})
            QTest::keyClick(window.bench.window.focusWidget(), key);
        QCOMPARE(window.profile().policy.attempts, 7U);
        QCOMPARE(window.profile().policy.backoff.base, Duration(2s));
    }

    void aTextInputDoesNotTakeTheKeysOfACommand()
    {
        WindowDriver window;
        window.press(Qt::CTRL | Qt::Key_L);
        QKeyEvent claim(QEvent::ShortcutOverride, Qt::Key_K, Qt::ControlModifier);
        claim.ignore();
        QCoreApplication::sendEvent(&window.find("url"), &claim);
        QVERIFY(!claim.isAccepted());
        window.press(Qt::CTRL | Qt::Key_K);
        QVERIFY(window.find("comparePane").isVisible());
        QCOMPARE(window.textOf("url"), "demo");
    }

    void aTabsKeyTakesTheTypingThereAndEnterPressesAButton()
    {
        WindowDriver window;
        const auto focus = [&] { return window.bench.window.focusWidget(); };
        window.press(Qt::CTRL | Qt::Key_L);
        window.press(Qt::ALT | Qt::Key_T);
        QTRY_COMPARE(focus()->objectName(), "traffic.calls");
        window.press(Qt::ALT | Qt::Key_L);
        QCOMPARE(focus()->objectName(), "Profiles search");

        window.reveal("sendOnce button").setFocus();
        QTest::keyClick(focus(), Qt::Key_Return);
        QTRY_COMPARE(window.rows().size(), 1U);
        QVERIFY(window.waitForEnd());
        QCOMPARE(focus()->objectName(), "sendOnce button");
    }

    void tabLeadsFromAHeadingIntoWhatItUnfolds()
    {
        WindowDriver window;
        window.reveal("Duration and ramp section").setFocus();
        for (const auto key : {Qt::Key_Space, Qt::Key_Tab, Qt::Key_9, Qt::Key_S})
            QTest::keyClick(window.bench.window.focusWidget(), key);
        QVERIFY(window.profile().traffic.duration == 9s);
    }

    void thePreviewFollowsTyping()
    {
        WindowDriver window;
        window.choose("preset", "apps-script");
        QCOMPARE(window.find("waitPreview").accessibleDescription(),
                 "4 retries, at worst 15 s of waiting");
        window.type("policy.base", "2 Seconds");
        QCOMPARE(window.find("waitPreview").accessibleDescription(),
                 "4 retries, at worst 30 s of waiting");
    }

    void badInputIsExplainedBesideItsFieldAndSendsNothing()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        window.type("url", "ftp://127.0.0.1/");
        window.click("run button");
        VERIFY_CONTAINS(window.textOf("url problem"), "must begin with http:// or https://");

        window.type("url", server.url());
        window.type("policy.base", "-2s");
        VERIFY_CONTAINS(window.textOf("policy.base problem"), "is negative");
        window.click("run button");
        VERIFY_CONTAINS(window.banner(), "Nothing was sent. Base:");
        QCOMPARE(window.textOf("policy.base"), "-2s");

        window.type("policy.base", "2s");
        window.type("Headers name 0", "X-Note");
        window.paste("Headers value 0", "one\r\nX-Injected: two");
        window.click("run button");
        VERIFY_CONTAINS(window.banner(), "Headers, row 1: the value holds a line break");
        QCOMPARE(window.bench.run.state(), RunState::Empty);
        QCOMPARE(server.requests().size(), 0);
    }

    void aReplayStepsScrubsAndEnds()
    {
        const ScriptedServer server({response(200), response(500), response(200),
                                     response(429, {"Retry-After: 1"}), response(200)});
        WindowDriver window;
        aimAt(window, server.url(), 3);
        QVERIFY(window.runToEnd());
        window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
        QTest::keyClick(&window.find("replayPosition"), Qt::Key_End);
        QCOMPARE(window.rows().size(), 5U);
        QTest::keyClick(&window.find("replayPosition"), Qt::Key_Home);
        QCOMPARE(window.rows().size(), 0U);

        window.click("replayStep");
        QCOMPARE(window.rows().back().status, 500);
        window.click("replayStep");
        QCOMPARE(window.bench.run.selection(), std::optional<Row>(3));
        QCOMPARE(window.textOf("summary Succeeded"), "2 / 3");
        window.click("replayPlay");
        QTRY_COMPARE(window.rows().size(), 5U);
        window.click("replayClose");
        QCOMPARE(window.bench.run.state(), RunState::Finished);
    }

    void presentingEnlargesTheTypeUntilEscape()
    {
        WindowDriver window;
        const auto typeSize = [&] { return window.find("attemptsChart").fontMetrics().height(); };
        const auto usual = typeSize();
        window.press(Qt::Key_F11);
        QVERIFY(window.bench.window.isFullScreen());
        QVERIFY(typeSize() > usual * 1.3);
        QVERIFY(window.find("policy.base").isVisible());
        QVERIFY(window.find("policy.base").fontMetrics().height() > usual * 1.3);
        window.press(Qt::Key_Escape);
        QCOMPARE(typeSize(), usual);
    }

    void chartsAreSavedAsPngAndSvg()
    {
        const ScriptedServer server({response(429), response(200)});
        WindowDriver window;
        aimAt(window, server.url(), 3);
        QVERIFY(window.runToEnd());
        for (const char* name : {"charts.png", "charts.svg"}) {
            window.typeInDialog(window.folder.filePath(name));
            window.command("saveCharts");
        }
        QCOMPARE(QImage(window.folder.filePath("charts.png")).size(),
                 window.bench.window.charts().size() * 2);
        QFile svg(window.folder.filePath("charts.svg"));
        QVERIFY(svg.open(QIODevice::ReadOnly));
        const auto text = svg.readAll();
        VERIFY_CONTAINS(text, "Back-off waits");
        VERIFY_CONTAINS(text, theme().of(Outcome::Throttled).name());
    }

    void everyInputHasAnAccessibleNameAndTheWindowFitsASmallScreen()
    {
        WindowDriver window;
        window.makeEverything();
        for (const auto* widget : window.bench.window.findChildren<QWidget*>()) {
            const bool isInput = widget->inherits("QLineEdit") || widget->inherits("QComboBox") ||
                                 widget->inherits("QSlider") || widget->inherits("QPlainTextEdit");
            if (isInput && !widget->parentWidget()->inherits("QComboBox") &&
                !widget->parentWidget()->inherits("QAbstractSpinBox"))
                QVERIFY2(!widget->accessibleName().isEmpty(), qPrintable(widget->objectName()));
        }
        QVERIFY(window.bench.window.minimumSizeHint().width() <= 1280);
        QVERIFY(window.bench.window.minimumSizeHint().height() <= 680);
    }
};

RATESCOPE_TEST(LiveWindowTest)

} // namespace ratescope::test

#include "LiveWindowTest.moc"
