#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

namespace ratescope::test {

class ImportWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void runsACommandPastedIntoTheUrlFieldAndCopiesItBack()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        window.paste("url",
                     "curl " + server.url("/items") +
                         " \\\n  -H 'Authorization: Bearer sample-token' \\\n  -d a=1 --ipv4");
        QCOMPARE(window.textOf("url"), server.url("/items"));
        QCOMPARE(window.profile().requests.front().headers.front().value, "Bearer {{API_TOKEN}}");
        VERIFY_CONTAINS(window.banner(), "--ipv4 was left out");
        QVERIFY(server.requests().isEmpty());

        QVERIFY(window.runToEnd());
        QCOMPARE(server.requests().size(), 1);
        QCOMPARE(server.requests()[0].headers["authorization"], "Bearer sample-token");
        QCOMPARE(server.requests()[0].body, "a=1");

        window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        VERIFY_CONTAINS(QApplication::clipboard()->text(),
                        "-H 'Authorization: Bearer '\"$API_TOKEN\"");
    }

    void aCommandForTheSameServerKeepsTheRestOfTheProfileAndCanBeUndone()
    {
        WindowDriver window;
        window.type("url", "https://a.example.invalid/old");
        window.type("traffic.calls", "77");
        window.paste("url", "curl https://a.example.invalid/new -d a=1");
        QCOMPARE(window.profile().requests.front().method, "POST");
        QCOMPARE(window.profile().traffic.calls, 77U);
        window.press(QKeySequence::Undo);
        QCOMPARE(window.textOf("url"), "https://a.example.invalid/old");
    }

    void aTypedCommandIsTakenOnEnter()
    {
        WindowDriver window;
        window.type("url", "curl -X PUT https://a.example.invalid/items");
        window.press(Qt::Key_Return);
        QCOMPARE(window.textOf("url"), "https://a.example.invalid/items");
        QCOMPARE(window.profile().requests.front().method, "PUT");
    }

    void explainsABrokenCommandAndTakesItOnceMended()
    {
        WindowDriver window;
        window.click("import button");
        window.paste("Text to import", "curl 'http://127.0.0.1/a");
        QTRY_COMPARE(window.textOf("Import problem"), "Line 1: a ' quote is never closed");
        QVERIFY(!window.find("Import").isEnabled());
        QTest::keyClicks(&window.find("Text to import"), "'");
        QTRY_VERIFY(window.find("Import").isEnabled());
        window.click("Import");
        QCOMPARE(window.profile().requests.front().url, "http://127.0.0.1/a");
    }

    void savesTheChosenRequestsOfAFileToTheLibrary()
    {
        WindowDriver window;
        window.bench.open(SOURCE_DIR "/tests/samples/import/shop-v2.1.postman_collection.json");
        QTRY_VERIFY(window.bench.window.findChild<QListWidget*>("Requests found"));
        VERIFY_CONTAINS(window.find<QPlainTextEdit>("Import notes").toPlainText(),
                        "Items / Create: A test script");
        auto& list = window.find<QListWidget>("Requests found");
        list.setCurrentRow(1);
        QTest::keyClick(&list, Qt::Key_Space);
        QCOMPARE(window.find<QPushButton>("Import").text(), "Save 2 profiles");
        window.click("Import");
        QTRY_VERIFY(window.banner().startsWith("Saved 2 profiles"));
        QCOMPARE(QDir(window.folder.path()).entryList(QDir::Files),
                 (QStringList{"admin-rename.ratescope.json", "items-get-one.ratescope.json"}));
        QCOMPARE(window.profile().name, "Items / Get one");
    }

    void picksAnOperationByTypingItsName()
    {
        WindowDriver window;
        window.click("import button");
        window.paste("Text to import",
                     contentsOf(SOURCE_DIR "/tests/samples/import/shop.openapi.yaml"));
        QTRY_COMPARE(window.find<QPushButton>("Import").text(), "Save 3 profiles");
        QTest::keyClicks(&window.find("Filter requests"), "items create");
        window.click("Import");
        QCOMPARE(window.profile().name, "POST /items");
    }

    void addsAnEnvironmentToTheOpenProfile()
    {
        const ScriptedServer server({response(200)});
        WindowDriver window;
        window.paste("url", "curl " + server.url("/") + " -H \"X-A: $access\"");
        window.bench.open(SOURCE_DIR "/tests/samples/import/staging.postman_environment.json");
        QTRY_VERIFY(window.bench.window.findChild<QPushButton*>("Import"));
        QCOMPARE(window.find<QPushButton>("Import").text(), "Add to the open profile");
        window.click("Import");
        QCOMPARE(window.profile().environment, "Staging");
        QCOMPARE(window.profile().environments.at("Staging"),
                 (Variables{{"base_url", "https://staging.example.com/api"}}));
        QVERIFY(window.runToEnd());
        QCOMPARE(server.requests()[0].headers["x-a"], "sample-staging-token");
    }

    void givesAnEnvironmentToTheRequestsThatAreShown()
    {
        WindowDriver window;
        window.bench.open(SOURCE_DIR "/tests/samples/import/shop-v2.1.postman_collection.json");
        QTRY_VERIFY(window.bench.window.findChild<QListWidget*>("Requests found"));
        window.bench.open(SOURCE_DIR "/tests/samples/import/staging.postman_environment.json");
        QTRY_VERIFY(window.find<QPlainTextEdit>("Import notes").toPlainText().contains("Staging"));
        window.click("Import");
        // Not the banner, which a late word from the keychain may replace.
        QTRY_COMPARE(window.profile().environment, "Staging");
        QCOMPARE(QDir(window.folder.path()).entryList({"*.json"}).size(), 3);
    }

    void opensK6OutputAsARun()
    {
        WindowDriver window;
        window.bench.open(SOURCE_DIR "/tests/samples/k6/exported.json");
        QTRY_COMPARE(window.rows().size(), 3U);
    }
};

RATESCOPE_TEST(ImportWindowTest)

} // namespace ratescope::test

#include "ImportWindowTest.moc"
