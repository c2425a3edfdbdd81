#include "app/storage/Files.h"
#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"

#include <QDir>
#include <QStringEncoder>
#include <QTemporaryDir>

namespace ratescope::test {

class ImportCommandTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void writesOneProfileForEachRequestAndOverwritesNothing()
    {
        const QTemporaryDir folder;
        const auto mine = putFile(folder.filePath("list-items.ratescope.json"), "mine");
        const auto result = runRateScope(
            {"import", SOURCE_DIR "/tests/samples/import/shop.http", "--out", folder.path()});
        QCOMPARE(result.exitCode, 0);
        QCOMPARE(contentsOf(mine), "mine");
        const auto paths = result.out.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(paths.size(), 4);
        QCOMPARE(paths.front(), folder.filePath("list-items-2.ratescope.json"));
        QCOMPARE(readProfile(paths.front()).name, "List items");
        for (const auto& path : paths)
            QVERIFY(!contentsOf(path).contains("sample-"));
        QVERIFY(!result.err.contains("sample-"));
        VERIFY_CONTAINS(result.err, "no keychain: token. Give each with --var token=");
        VERIFY_CONTAINS(result.err, "mug.png does not exist");
    }

    void listsAndPicksOperations()
    {
        const QTemporaryDir folder;
        const QStringList command{"import", SOURCE_DIR "/tests/samples/import/shop.openapi.yaml",
                                  "--out", folder.path()};
        VERIFY_CONTAINS(runRateScope(command + QStringList{"--list"}).out,
                        "GET /items  ·  listItems");
        VERIFY_CONTAINS(
            runRateScope(command + QStringList{"--only", "items", "--only", "typo"}).err,
            "no request is called \"typo\"");
        QCOMPARE(runRateScope(command + QStringList{"--only", "deleteItem"}).exitCode, 0);
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files),
                 QStringList{"delete-items-id.ratescope.json"});
    }

    void keepsEveryProfileInsideTheFolder()
    {
        const QTemporaryDir folder;
        const auto result = runRateScope(
            {"import", "-", "--out", folder.filePath("a/b")},
            R"({"item": [{"name": "../../up", "request": "h/x"}, {"name": "../../up", "request": "h/y"}]})");
        QCOMPARE(result.exitCode, 0);
        QCOMPARE(QDir(folder.filePath("a/b")).entryList(QDir::Files),
                 (QStringList{"up-2.ratescope.json", "up.ratescope.json"}));
    }

    void readsWhatWindowsSavesAsUnicode()
    {
        const QTemporaryDir folder;
        QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        const auto result = runRateScope({"import", "-", "--out", folder.path()},
                                         utf16(QString("curl http://h/é\r\n")));
        QCOMPARE(readProfile(result.out.trimmed()).requests.front().url, "http://h/é");
    }

    void sendsAHttpFileInTheEnvironmentsBesideIt()
    {
        const ScriptedServer server({response(200)});
        const QTemporaryDir folder;
        putFile(folder.filePath("http-client.env.json"),
                "{\"a\": {\"n\": 1}, \"b\": {\"n\": 2, \"who\": \"?\"}}");
        const auto mine = putFile(folder.filePath("http-client.private.env.json"),
                                  "{\"b\": {\"who\": \"sample-me\"}}");
        putFile(folder.filePath(".env"), "# mine\rUSER=api-user\r");
        const auto file = putFile(
            folder.filePath("api.http"),
            ("GET " + server.url("/{{n}}/{{who}}/{{$dotenv USER}}/{{$randomInt 7 7}}?a=5%&b=%40"))
                .toUtf8());
        const auto path = runRateScope({"import", file, "--out", folder.path()}).out.trimmed();
        QVERIFY(!contentsOf(path).contains("sample-"));
        const auto run = runRateScope({"run", path, "--env-file", mine});
        QVERIFY2(run.exitCode == 0, qPrintable(run.err));
        QCOMPARE(server.requests()[0].target, "/2/sample-me/api-user/7?a=5%25&b=%40");
        VERIFY_CONTAINS(runRateScope({"import", mine}).err, "holds environments and no request");
    }

    void oneProfileSendsWhatTheSeparateOnesDo()
    {
        const ScriptedServer server({response(200)});
        const ScriptedServer other({response(200)});
        const QTemporaryDir folder;
        putFile(folder.filePath("body.txt"), "from a file");
        const auto file = putFile(folder.filePath("calls.sh"),
                                  QString("curl %1open\n"
                                          "curl %1a -H \"Authorization: Bearer $ONE\"\n"
                                          "curl %2b -H \"Authorization: Bearer $ONE\"\n"
                                          "curl %1c -u \"ann:$TWO\" --data-binary @body.txt\n"
                                          "ID=1\ncurl %1items/$ID\ncurl %1items/$ID\n"
                                          "ID=2\ncurl -X PUT %2items/$ID -d id=$ID\n")
                                      .arg(server.url(), other.url())
                                      .toUtf8());
        qsizetype seenHere = 0;
        qsizetype seenThere = 0;
        const auto sentAfterImport = [&](const QStringList& options) {
            const auto paths = runRateScope(
                QStringList{"import", file, "--out", folder.filePath("out")} + options);
            QStringList sent;
            for (const auto& path : paths.out.split('\n', Qt::SkipEmptyParts))
                sent +=
                    runRateScope({"run", path, "--var", "ONE=sample-1", "--var", "TWO=sample-2"})
                                .exitCode == 0
                        ? QStringList()
                        : QStringList(path + " failed");
            for (const auto& request :
                 server.requests().mid(std::exchange(seenHere, server.requests().size())) +
                     other.requests().mid(std::exchange(seenThere, other.requests().size())))
                sent.append(request.method + request.target + request.headers.keys().join() +
                            request.headers.values().join() + request.body);
            sent.sort();
            return sent;
        };
        const auto apart = sentAfterImport({});
        QCOMPARE(apart.size(), 7);
        QCOMPARE(sentAfterImport({"--together"}), apart);
        QCOMPARE(readProfile(folder.filePath("out/calls.ratescope.json")).requests.size(), 6U);
    }

    void togetherListsTheRequestsOnlyIfThereAreSeveral()
    {
        const QTemporaryDir folder;
        const QStringList command{"import", "-", "--together"};
        const auto one = runRateScope(command, "curl http://h/chat", folder.path());
        QCOMPARE(one.exitCode, 0);
        QVERIFY(!one.err.contains("1 request"));
        VERIFY_CONTAINS(
            runRateScope(command, "curl http://h/a\ncurl http://h/b", folder.path()).err,
            "2 requests: a, b.");
    }

    void saysWhereAFileIsNotUtf8()
    {
        const QTemporaryDir folder;
        const auto bad = putFile(folder.filePath("p.ratescope.json"), "{\n\"Zo\xeb\": 1}");
        for (const char* command : {"import", "run"}) {
            const auto result = runRateScope({command, bad});
            QCOMPARE(result.exitCode, 2);
            VERIFY_CONTAINS(result.err, "p.ratescope.json: line 2, column 4: is not UTF-8");
        }
    }

    void runsNothing()
    {
        const QTemporaryDir folder;
        const auto result = runRateScope(
            {"import", "-"}, "touch a; curl \"http://h/$(touch b)\" > c", folder.path());
        QCOMPARE(result.exitCode, 0);
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files),
                 QStringList{"get-h-shell_value_1.ratescope.json"});
    }

    void writesNothingFromABrokenFile()
    {
        const QTemporaryDir folder;
        const auto result = runRateScope({"import", "-", "--out", folder.path()},
                                         "curl http://h/\ncurl 'http://h/");
        QCOMPARE(result.exitCode, 2);
        VERIFY_CONTAINS(result.err, "standard input: line 2");
        QVERIFY(QDir(folder.path()).isEmpty());
    }
};

RATESCOPE_TEST(ImportCommandTest)

} // namespace ratescope::test

#include "ImportCommandTest.moc"
