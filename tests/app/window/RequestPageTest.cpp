#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"

#include <QApplication>
#include <QClipboard>
#include <QTabBar>

namespace ratescope::test {

class RequestPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void theResponseIsReadableSearchableAndCopied()
    {
        const ScriptedServer server({response(200,
                                              {"X-RateLimit-Limit-Tokens: 30000",
                                               "X-RateLimit-Remaining-Tokens: 29400", "X-Shelf: 7"},
                                              "{\"first\":\"pear\",\"second\":\"peach\"}")});
        WindowDriver window;
        window.type("url", server.url());
        window.press(Qt::Key_Return);
        QCOMPARE(window.bench.window.currentPage(), PageId::Request);
        const QString body = "{\n  \"first\": \"pear\",\n  \"second\": \"peach\"\n}";
        QTRY_COMPARE(window.textOf("Response"), body);
        QCOMPARE(window.textOf("responseStatus"), "200 (success)");
        VERIFY_CONTAINS(window.textOf("responseQuotas"), "29,400 of 30,000 tokens left");
        QCOMPARE(server.requests().size(), 1);

        window.find("Response").setFocus();
        window.press(QKeySequence::Find);
        QTest::keyClicks(window.bench.window.focusWidget(), "PEAC");
        QTest::keySequence(&window.find("Response"), QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "peac");
        window.type("Find in Response", "plum");
        QVERIFY(window.find("Find in Response").property("invalid").toBool());
        window.click("Copy response");
        QCOMPARE(QApplication::clipboard()->text(), body);

        QTest::keyClick(&window.find<QTabBar>("responseParts"), Qt::Key_Right);
        VERIFY_CONTAINS(window.textOf("Response").toLower(), "x-shelf: 7");
        window.bench.document.load({});
        QVERIFY(!window.find("responseStatus").isVisible());
    }

    void aRequestIsSaidToWorkOnlyAsItWasSent()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        window.type("url", server.url());
        window.press(Qt::Key_Return);
        const auto& next = window.find("after Request");
        QTRY_VERIFY(next.isVisible());
        QCOMPARE(next.accessibleDescription(), "The request works");

        QTest::keyClick(&window.find("url"), Qt::Key_X);
        QVERIFY(next.isHidden());
        QTest::keyClick(&window.find("url"), Qt::Key_Backspace);
        QVERIFY(!next.isHidden());
    }

    void aRunWithNoSuccessLeadsBackToTheRequest()
    {
        const ScriptedServer server({response(404)});
        WindowDriver window;
        window.bench.document.load(
            {.requests = {{.url = server.url().toStdString()}}, .traffic = {.calls = 2}});
        QVERIFY(window.runToEnd());
        QCOMPARE(window.find("after Run").accessibleDescription(), "No attempt succeeded");
    }

    void aLongLineOfJsonIsBrokenOnlyBetweenValues()
    {
        const QString value = "\"a\\\",b\\\\\",";
        const QString saved = "[" + value.repeated(30'000) + "{{last}}]";
        WindowDriver window;
        window.bench.document.load(
            {.requests = {
                 {.url = "demo", .body = {.kind = BodyKind::Json, .text = saved.toStdString()}}}});
        window.click("Break into lines");
        auto broken = QString::fromStdString(window.profile().requests[0].body.text);
        QVERIFY(broken.contains('\n'));
        QVERIFY(broken.remove('\n').remove(' ') == saved);
        QVERIFY(window.find("Break into lines").isHidden());
    }

    void theBodyKeepsItsBytesUndoesWithTheProfileAndLetsTabOut()
    {
        const std::string saved = "caf\xc3\xa9\xc2\xa0"
                                  "au lait\r\n";
        WindowDriver window;
        window.bench.document.load(
            {.requests = {{.url = "demo", .body = {.kind = BodyKind::Text, .text = saved}}}});
        auto& editor = window.reveal("Body text");
        QVERIFY(editor.height() > 400);
        editor.setFocus();
        QTest::keySequence(&editor, QKeySequence::MoveToEndOfDocument);
        QTest::keyClicks(&editor, "ok");
        QCOMPARE(window.profile().requests[0].body.text, saved + "ok");

        window.press(QKeySequence::Undo);
        QCOMPARE(window.textOf("Body text").toStdString(), saved);
        window.press(Qt::Key_Tab);
        QVERIFY(!editor.hasFocus());
        QVERIFY(!window.bench.document.isModified());
    }

    void sendOnceTakesTheFirstRowOfTheRequestOnShow()
    {
        const ScriptedServer server({response(200)});
        const auto request = [&](const std::string& name, const QString& path) {
            return Request{.name = name, .url = server.url(path).toStdString()};
        };
        WindowDriver window;
        const auto rows = putFile(window.folder.filePath("rows.csv"),
                                  "request,id\nread,1\nread,2\n Write ,3\nwrite,4\n");
        window.bench.document.load(
            {.requests = {request("read", "/read/{{id}}"), request("write", "/write/{{id}}"),
                          request("health", "/health"), request("erase", "/erase/{{id}}")},
             .traffic = {.rows = rows.toStdString()}});
        for (const auto& [name, target] :
             {std::pair("write", "/write/3"), {"read", "/read/1"}, {"health", "/health"}}) {
            window.choose("Request on show", name);
            window.click("sendOnce button");
            QTRY_VERIFY(window.textOf("responseSource").endsWith(target));
        }
        QTRY_COMPARE(window.textOf("rowColumns"), "Each row gives {{id}}, {{request}}.");

        window.choose("Request on show", "erase");
        window.click("sendOnce button");
        VERIFY_CONTAINS(window.banner(), "has no row for erase");
        QCOMPARE(server.requests().size(), 3);
    }

    void theCodeViewRemembersItsLanguage()
    {
        {
            WindowDriver window;
            window.choose("codeLanguage", "Python requests");
            VERIFY_CONTAINS(window.textOf("Code"), "import requests");
        }
        WindowDriver window;
        window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_E);
        VERIFY_CONTAINS(window.textOf("Code"), "import requests");
    }
};

RATESCOPE_TEST(RequestPageTest)

} // namespace ratescope::test

#include "RequestPageTest.moc"
