#include "app/storage/RecordingFile.h"
#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"

#include <QTemporaryDir>

namespace ratescope::test {

/// What the commands may replace, and when.
class OutputFilesTest : public QObject {
    Q_OBJECT

    QString path(const QString& name) const { return folder_.filePath(name); }
    ProgramResult run(const QString& line) const
    {
        return runRateScope(line.split(' '), {}, folder_.path());
    }

    static QByteArray profileWith(const QByteArray& members)
    {
        return "// mine\n{" + members + R"("format": "ratescope-profile", "version": 1})";
    }

    QTemporaryDir folder_;

private Q_SLOTS:
    void initTestCase()
    {
        putFile(path("shop.json"), profileWith({}));
        putFile(path("bom.txt"), "\xef\xbb\xbf" + profileWith({}));
        putFile(path("long.json"),
                profileWith("\"caption\": \"" + QByteArray(100'000, 'x') + "\","));
        putFile(path("upload.json"), profileWith(R"("request": {"url": "demo", "method": "POST",
            "body": {"type": "file", "file": "body.txt"}},)"));
        putFile(path("body.txt"), "a=1");
        putFile(path("headers.txt"), "X-A: 1");
        putFile(path(".env"), "A=1");
        QVERIFY(QFile::link(path("body.txt"), path("link.txt")));
        auto recording = contentsOf(SOURCE_DIR "/tests/samples/formats/v1.ratescope.db");
        putFile(path("old.csv"), recording);
        constexpr int lowByteOfVersion = 63;
        recording[lowByteOfVersion] = 99;
        putFile(path("newer.db"), recording);
    }

    void aFileIsLeftAlone_data()
    {
        QTest::addColumn<QString>("message");
        const std::vector<std::pair<const char*, const char*>> cases{
            {"export demo --as curl --out shop.json", "is a profile"},
            {"export demo --as curl --out bom.txt", "is a profile"},
            {"export demo --as curl --out long.json", "is a profile"},
            {"export old.csv --as csv --out shop.json", "is a profile"},
            {"export old.csv --as csv --out old.csv", "one of the inputs"},
            {"export demo --as curl -d @body.txt --out body.txt", "one of the inputs"},
            {"run demo -d @body.txt --attempts body.txt", "one of the inputs"},
            {"run demo -d @body.txt --junit link.txt", "one of the inputs"},
            {"run demo -H @headers.txt --attempts headers.txt", "one of the inputs"},
            {"run upload.json --attempts body.txt", "one of the inputs"},
            {"run upload.json --attempts .env", "one of the inputs"},
            {"run old.csv --record old.csv", "one of the inputs"},
            {"run demo --record newer.db", "from a newer RateScope"},
            {"run demo --record shop.json", "is a profile"},
            {"probe demo -d @body.txt --yes --attempts body.txt", "one of the inputs"},
            {"simulate upload.json --junit body.txt", "one of the inputs"},
            {"simulate demo --attempts shop.json", "is a profile"},
            {"compare demo --report shop.json", "is a profile"},
            {"compare upload.json --report body.txt", "one of the inputs"}};
        for (const auto& [line, message] : cases)
            QTest::newRow(line) << message;
    }

    void aFileIsLeftAlone()
    {
        QFETCH(const QString, message);
        const QString line = QTest::currentDataTag();
        const auto file = path(line.section(' ', -1));
        const auto before = contentsOf(file);
        const auto result = run(line);
        VERIFY_CONTAINS(result.err, message);
        QCOMPARE(result.exitCode, 2);
        QCOMPARE(contentsOf(file), before);
    }

    void anExportThatQuotesAProfileIsNoProfile()
    {
        for (int time = 0; time < 2; ++time) {
            QCOMPARE(run("export demo --as k6 --out script.js").exitCode, 0);
            QCOMPARE(run("export old.csv --out report.html").exitCode, 0);
        }
    }

    void aRunThatCannotStartReplacesNothing()
    {
        const ScriptedServer server({response(401)});
        const auto recording = contentsOf(path("old.csv"));
        putFile(path("r.db"), recording);
        putFile(path("a.jsonl"), QByteArray(5000, '\n').prepend("older"));
        const auto outputs = " --record r.db --attempts a.jsonl";
        const auto failed = run("run " + server.url() +
                                " --set auth.type=oauth2 --set auth.client-id=a "
                                "--set auth.client-secret=bcdefgh --set auth.token-url=" +
                                server.url() + outputs);
        QCOMPARE(failed.exitCode, 3);
        QCOMPARE(contentsOf(path("r.db")), recording);
        QVERIFY(contentsOf(path("a.jsonl")).startsWith("older"));

        QCOMPARE(run("run " + server.url() + outputs).exitCode, 1);
        QCOMPARE(RecordingFile(path("r.db")).attemptCount(), 1U);
        QCOMPARE(contentsOf(path("a.jsonl")).count('\n'), 1);
    }

    void aPipeIsWrittenToAndStaysAPipe()
    {
        const auto result =
            runProgram("sh",
                       {"-c",
                        "mkfifo pipe; timeout 60 cat pipe & \"$0\" export demo --as curl "
                        "--out pipe; wait; test -p pipe",
                        PROGRAM},
                       {}, folder_.path());
        VERIFY_CONTAINS(result.out, "curl");
        QCOMPARE(result.exitCode, 0);
    }

    void aBodyIsRefusedOnlyPastTheLimitForUploads()
    {
        QFile huge(putFile(path("huge.txt"), {}));
        QVERIFY(huge.resize((256 << 20) + 1));
        VERIFY_CONTAINS(run("run demo -d @huge.txt").err, "larger than the limit of 256 MB");
    }

    void savingAProbesLimitKeepsTheComments()
    {
        const auto file =
            putFile(path("probed.json"), profileWith(R"("request": {"url": "demo"},)"));
        run("probe probed.json --save --horizon 0s --limit 4/s,hint=ietf");
        QVERIFY(contentsOf(file).startsWith("// mine\n"));
        VERIFY_CONTAINS(QString(contentsOf(file)), "source=advertised");
    }
};

RATESCOPE_TEST(OutputFilesTest)

} // namespace ratescope::test

#include "OutputFilesTest.moc"
