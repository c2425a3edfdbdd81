#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/client/WatchPanel.h"

#include <QCheckBox>
#include <QPlainTextEdit>

namespace ratescope::test {

/// The Client page.
class WatchWindowTest : public QObject {
    Q_OBJECT

    static QString statusAt(const QString& url)
    {
        return runProgram("curl", {"-so", "/dev/null", "-w", "%{http_code}", url}).out;
    }

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void aTypedCommandIsWatchedToItsEnd()
    {
        const ScriptedServer server(QByteArrayList{response(503), response(200, {}, "<b>hi</b>")});
        WindowDriver window;
        window.type("url", server.url("/items?token={{UNSET_TOKEN}}"));
        window.press(Qt::CTRL | Qt::Key_5);
        window.type("watchCommand", "curl -s {url} | wc");
        window.click("watch button");
        VERIFY_CONTAINS(window.textOf("watchProblem"), "No shell");

        window.type("watchCommand", "curl -s --retry 1 -H 'X-A: b c' {url}/mine");
        QTest::keyClick(&window.find("watchCommand"), Qt::Key_Return);
        QVERIFY(window.waitForEnd());
        QCOMPARE(server.requests().size(), 2);
        QCOMPARE(server.requests().front().target, "/mine");
        QCOMPARE(server.requests().front().headers["x-a"], "b c");
        QCOMPARE(window.rows().front().reason, Reason::ClientRetried);
        QCOMPARE(window.textOf("summary Succeeded"), "1 / 1");
        VERIFY_CONTAINS(window.find<QPlainTextEdit>("commandOutput").toPlainText(), "<b>hi</b>");
    }

    void faultsCanBeAddedDuringAWatch()
    {
        const ScriptedServer server(QByteArrayList{response(204)});
        WindowDriver window;
        window.type("url", server.url());
        window.press(Qt::CTRL | Qt::Key_J);
        QTRY_VERIFY(window.textOf("watchAddress").startsWith("http://127.0.0.1:"));
        const auto url = window.textOf("watchAddress");
        QCOMPARE(statusAt(url), "204");

        window.click("watchAddsFaults");
        auto* down =
            window.bench.window.findChild<WatchPanel*>()->findChild<QCheckBox*>("demo.down");
        QTest::keyClick(down, Qt::Key_Space);
        QTRY_COMPARE(statusAt(url), "503");
        VERIFY_CONTAINS(window.textOf("watchWay"), "through added limits and faults");

        window.click("stop button");
        QVERIFY(window.waitForEnd());
        QCOMPARE(statusAt(url), "000");
        QCOMPARE(window.rows().back().reason, Reason::ClientGaveUp);
    }
};

RATESCOPE_TEST(WatchWindowTest)

} // namespace ratescope::test

#include "WatchWindowTest.moc"
