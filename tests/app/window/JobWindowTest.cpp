#include "core/import/Together.h"
#include "core/limits/LimitText.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"

#include <QApplication>
#include <QClipboard>

namespace ratescope::test {

/// Editing a profile of several requests.
class JobWindowTest : public QObject {
    Q_OBJECT

    static void openJob(WindowDriver& window, const ScriptedServer& server)
    {
        window.bench.document.load(
            {.requests = {{.name = "search",
                           .url = server.url("/search").toStdString(),
                           .headers = {{"X-From", "search"}}},
                          {.name = "export", .url = server.url("/export").toStdString()}}});
    }

    static std::string jobIn(const WindowDriver& window) { return describeJob(window.profile()); }

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void buildsAJobFromOneRequestAndRunsItInShares()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        window.type("url", server.url("/items"));
        QVERIFY(!window.find("Request on show").isVisible());

        window.click("Add a request");
        QTest::keyClicks(window.bench.window.focusWidget(), "search");
        window.type("Request share", "3");
        QCOMPARE(window.textOf("Request part"), "75% of the calls");
        QCOMPARE(jobIn(window), "2 requests: items, search (share 3).");

        window.type("traffic.calls", "8");
        window.type("traffic.rate", "");
        QVERIFY(window.runToEnd());
        QCOMPARE(std::ranges::count(server.requests(), "/search", &SeenRequest::target), 6);
        QCOMPARE(std::ranges::count(server.requests(), "/items", &SeenRequest::target), 2);
    }

    void everyEditorFollowsTheRequestOnShowAndSoDoesUndo()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        openJob(window, server);
        const auto original = window.profile();
        window.choose("Request on show", "export");
        QCOMPARE(window.textOf("url"), server.url("/export"));
        QVERIFY(!window.bench.document.isModified());
        window.type("Headers name 0", "X-Mine");
        window.type("Costs name 0", "Tokens");
        VERIFY_CONTAINS(window.bench.document.problem(), "Costs, row 1");
        window.type("Costs value 0", "600");
        QCOMPARE(window.profile().requests[1].costs, (Costs{{"tokens", "600"}}));
        QCOMPARE(window.profile().requests[0], original.requests[0]);

        window.press(Qt::CTRL | Qt::Key_PageUp);
        QCOMPARE(window.textOf("Headers name 0"), "X-From");
        QCOMPARE(window.textOf("Costs name 0"), "");
        window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_D);
        QCOMPARE(jobIn(window), "3 requests: search, search-2, export.");
        window.press(Qt::CTRL | Qt::Key_PageDown);
        window.click("Remove the request");
        QCOMPARE(window.textOf("Request name"), "search-2");

        window.press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(window.textOf("Costs value 0"), "600");
        while (window.bench.document.undoStack().canUndo())
            window.press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(window.profile(), original);
        QCOMPARE(window.textOf("Request name"), "export");
    }

    void explainsABadNameOrShareAndSendsNothing()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        openJob(window, server);
        window.paste("Request name", "export");
        VERIFY_CONTAINS(window.textOf("Request problem"), "another request is named export");
        window.click("run button");
        VERIFY_CONTAINS(window.banner(), "Nothing was sent. Request name");

        window.type("Request share", "0");
        QCOMPARE(window.textOf("Request name"), "search");
        window.command("nextRequest");
        window.type("Request share", "0");
        VERIFY_CONTAINS(window.textOf("Request problem"), "must add up to");
        window.command("removeRequest");
        QCOMPARE(jobIn(window), "1 request: search.");
        QVERIFY(window.bench.document.problem().isEmpty());
    }

    void sendOnceCopyAndPasteActOnTheRequestOnShow()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        openJob(window, server);
        window.type("Headers value 0", "{{NOT_GIVEN}}");
        window.command("nextRequest");
        window.paste("url", "curl " + server.url("/pasted") + " --oauth2-bearer sample-token");
        QCOMPARE(jobIn(window), "2 requests: search, export.");

        window.command("sendOnce");
        QTRY_COMPARE(window.rows().size(), 1U);
        QCOMPARE(server.requests().size(), 1);
        QCOMPARE(server.requests()[0].target, "/pasted");
        QCOMPARE(server.requests()[0].headers["authorization"], "Bearer sample-token");
        QVERIFY(!window.find("resultSource").isVisible());
        window.command("copyCurl");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "/pasted");
        QVERIFY(!QApplication::clipboard()->text().contains("/search"));

        window.press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(window.textOf("url"), server.url("/export"));
    }

    void findLimitsCanProbeOnlyTheRequestOnShow()
    {
        const ScriptedServer server({response(404)});
        WindowDriver window;
        openJob(window, server);
        window.command("nextRequest");
        window.click("probeOnlyShown");
        window.click("findLimit button");
        QTRY_VERIFY(!server.requests().isEmpty());
        window.bench.runs.stopAndWait();
        QCOMPARE(std::ranges::count(server.requests(), "/export", &SeenRequest::target),
                 server.requests().size());
    }

    void aLimitThatDoesNotFitIsExplainedBesideItsField()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        openJob(window, server);
        window.click("simulate button");
        window.type("simulation.limit", "10/s; 100/min,on=serch");
        VERIFY_CONTAINS(window.textOf("simulation.limit misfit"), "no request named \"serch\"");
        window.type("simulation.limit", "10/s; 900/min,on=search,unit=tokens");
        VERIFY_CONTAINS(window.textOf("simulation.limit misfit"), "it counts tokens");
        window.type("Costs name 0", "tokens");
        window.type("Costs value 0", "5");
        QVERIFY(!window.find("simulation.limit misfit").isVisible());

        window.type("Request name", "find");
        QCOMPARE(window.profile().simulation.limit,
                 parseLimits("10/s; 900/min,on=find,unit=tokens"));
        QTRY_VERIFY(!window.rows().empty());
    }

    void soIsOneOfTheDemoApi()
    {
        WindowDriver window;
        window.type("demo.more-limits", "100/min,on=search");
        VERIFY_CONTAINS(window.textOf("demo.more-limits misfit"), "no request named");
        window.type("url", "demo/search");
        QCOMPARE(window.textOf("demo.more-limits misfit"), "");
        window.type("demo.unit", "points");
        VERIFY_CONTAINS(window.textOf("demo.unit misfit"), "it counts points");
    }

    void theImportDialogMakesOneProfile()
    {
        WindowDriver window;
        window.click("import button");
        window.paste("Text to import", "curl 127.0.0.1/a\ncurl 127.0.0.1/b\ncurl 127.0.0.1/a");
        QTRY_COMPARE(window.textOf("Import"), "Save 3 profiles");
        window.click("Together in one profile");
        VERIFY_CONTAINS(window.textOf("Import notes"), "2 requests: a (share 2), b.");
        window.click("Import");
        QCOMPARE(jobIn(window), "2 requests: a (share 2), b.");
        QVERIFY(window.find("Request on show").isVisible());
    }
};

RATESCOPE_TEST(JobWindowTest)

} // namespace ratescope::test

#include "JobWindowTest.moc"
