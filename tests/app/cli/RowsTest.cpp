#include "app/run/RowFeed.h"
#include "app/run/RunPlan.h"
#include "app/secrets/Supply.h"
#include "core/sim/BestPossible.h"
#include "tests/support/Test.h"
#include "tests/support/world/Live.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"

#include <QTemporaryDir>

namespace ratescope::test {

/// A call for each row of a file.
class RowsTest : public QObject {
    Q_OBJECT

    QString path(const QString& name) const { return folder_.filePath(name); }

    ProgramResult withRows(const QByteArray& rows, QStringList arguments) const
    {
        putFile(path("rows.csv"), rows);
        return runRateScope(arguments << "--rows"
                                      << "rows.csv",
                            {}, folder_.path());
    }

    static QByteArray targetsOf(const ScriptedServer& server)
    {
        QByteArrayList targets;
        for (const auto& request : server.requests())
            targets << request.target;
        return targets.join(' ');
    }

    /// Sends nothing.
    RunPlan planFor(const QString& url, const QByteArray& rows,
                    const RunOptions& options = {}) const
    {
        auto profile = quickProfile(url);
        profile.traffic.rows = putFile(path("rows.csv"), rows).toStdString();
        return planRun(profile, variablesAtHand(profile, {}, {}), QDir(folder_.path()), 1, options);
    }

    QTemporaryDir folder_;

private Q_SLOTS:
    void eachRowMakesOneCallWithItsValuesAsText()
    {
        const ScriptedServer server({response(200)});
        const auto result = withRows(
            "ID;Note;n\r\n1;a&b {{HOME}};5\r\n\r\n2;\"x\"\"\r\ny\";true\r\n",
            {"run", server.url("/u/{{id}}?q={{note}}"), "-d", R"({"t":"{{note}}","n":{{n}}})"});
        QVERIFY2(result.exitCode == 0, qPrintable(result.err));
        QCOMPARE(targetsOf(server), "/u/1?q=a%26b%20%7B%7BHOME%7D%7D /u/2?q=x%22%0Ay");
        QCOMPARE(server.requests()[1].body, "{\"t\":\"x\\\"\\ny\",\"n\":true}");
    }

    void rowsThatFillNothingAreNotSent()
    {
        const ScriptedServer server({response(200)});
        const auto result = withRows("id\n1\n2\n", {"run", server.url("/u/{id}")});
        QCOMPARE(result.exitCode, 2);
        VERIFY_CONTAINS(result.err, "fills no variable");
        QCOMPARE(targetsOf(server), "");
    }

    void aJsonNullStaysOneInAJsonBody()
    {
        const ScriptedServer server({response(200)});
        withRows(R"({"n": null, "o": {"a":[1]}})", {"run", server.url(), "-d", "[{{n}},{{o}}]"});
        QCOMPARE(server.requests().value(0).body, R"([null,{"a":[1]}])");
    }

    void noRowIsSentTwice_data()
    {
        QTest::addColumn<QByteArray>("sent");
        QTest::newRow("--calls 1") << QByteArray("/1");
        QTest::newRow("--calls 9") << QByteArray("/1 /2 /3");
        QTest::newRow("--set traffic.calls=2") << QByteArray("/1 /2");
        QTest::newRow("--duration 1h") << QByteArray("/1 /2 /3");
    }
    void noRowIsSentTwice()
    {
        const ScriptedServer server({response(200)});
        const auto options = QString(QTest::currentDataTag()).split(' ');
        QCOMPARE(
            withRows("id\n1\n2\n3\n", QStringList{"run", server.url("/{{id}}")} + options).exitCode,
            0);
        QTEST(targetsOf(server), "sent");
    }

    void aRetryRepeatsItsRowAndAFailureNamesIt()
    {
        const ScriptedServer server({response(503), response(200), response(404)});
        const auto result =
            withRows("id\n\na\nb\n", {"run", server.url("/{{id}}"), "--set", "policy.base=1ms"});
        QCOMPARE(targetsOf(server), "/a /a /b");
        VERIFY_CONTAINS(result.err, "Row 2 of rows.csv, on line 4");
    }

    void aBadRowIsNamedBeforeAnythingIsSent_data()
    {
        QTest::addColumn<QByteArray>("row");
        const auto add = [](const char* message, const char* row) {
            QTest::newRow(message) << QByteArray(row);
        };
        add("header X-Note: its value holds a line break", "2,\"a\nb\",1,1");
        add("{{id}}: is empty", ",a,1,1");
        add("{{id}}: holds . or ..", "../admin,a,1,1");
        add("{{n}}: is not a JSON value", "2,a,\"1,2\",1");
        add("the cost in tokens: \"n/a\" is not a number", "2,a,1,n/a");
        add("has no value for {{size}}", "2,a,1");
    }
    void aBadRowIsNamedBeforeAnythingIsSent()
    {
        QFETCH(QByteArray, row);
        const ScriptedServer server({response(200)});
        const auto result = withRows("id,note,n,size\n1,a,1,1\n" + row,
                                     {"run", server.url("/{{id}}"), "-H", "X-Note: {{note}}", "-d",
                                      "[{{n}}]", "--cost", "tokens={{size}}"});
        QCOMPARE(result.exitCode, 2);
        VERIFY_CONTAINS(result.err, QString("rows.csv: line 3: ") + QTest::currentDataTag());
        QVERIFY(server.requests().isEmpty());
    }

    void aRowCannotChooseTheHost()
    {
        const QByteArray rows = "a\n/fine\n.other.invalid/\n";
        VERIFY_CONTAINS(inputErrorOf([&] { planFor("http://api.invalid{{a}}", rows); }),
                        "line 3: a row cannot choose");
        for (const auto* url : {"{{a}}", "http://{{a}}/x", "http://{{a}}.api.invalid/"})
            VERIFY_CONTAINS(inputErrorOf([&] { planFor(url, "a\nb\n"); }), "a row cannot choose");
    }

    void theFileNeedsConsentToLeaveTheMachine()
    {
        auto profile = quickProfile("http://api.invalid/{{id}}");
        profile.traffic.rows = putFile(path("rows.csv"), "id\n1\n").toStdString();
        const Disclosure disclosure(profile, variablesAtHand(profile, {}, {}), {});
        QVERIFY(disclosure.needsConsent());
        VERIFY_CONTAINS(disclosure.items().at(0), "rows.csv");
    }

    void noOutputReplacesTheFile()
    {
        const auto result = withRows("id\n1\n", {"run", "demo/{{id}}", "--attempts", "rows.csv"});
        VERIFY_CONTAINS(result.err, "one of the inputs");
        QCOMPARE(contentsOf(path("rows.csv")), "id\n1\n");
    }

    void aChangedFileGivesNoUncheckedRow()
    {
        const auto plan = planFor("http://api.invalid/{{id}}", "id\n1\n");
        const auto firstCall = [&] {
            RowFeed feed(plan.rows);
            feed.demandOf(1);
            return feed.take(1);
        };
        putFile(path("rows.csv"), "id\n1\n2\n");
        QCOMPARE(firstCall().request->url, "http://api.invalid/1");
        for (const auto* changed : {"id\n7\n", "id\n", ""}) {
            putFile(path("rows.csv"), changed);
            VERIFY_CONTAINS(inputErrorOf(firstCall), "has changed since its rows were checked");
        }
    }

    void theFirstPassCanBeStopped()
    {
        const auto rows = "id\n" + QByteArray("1\n").repeated(5000) + "..\n";
        const RunOptions stopping{.watcher = [](double) { return false; }};
        VERIFY_CONTAINS(inputErrorOf([&] { planFor("http://api.invalid/{{id}}", rows, stopping); }),
                        "was stopped");
    }

    void aSecretInAColumnIsOnlyOnTheWire()
    {
        const ScriptedServer server([](const SeenRequest& request, QTcpSocket& socket) {
            socket.write(response(403, {}, "no " + request.headers["authorization"].mid(7)));
        });
        const auto result = withRows(
            "who\nplum-orchard\n",
            {"run", server.url(), "-H", "Authorization: Bearer {{who}}", "--record", "secret.db"});
        QCOMPARE(server.requests().value(0).headers["authorization"], "Bearer plum-orchard");
        VERIFY_CONTAINS(result.err, "body: no {{who}}");
        QVERIFY(!contentsOf(path("secret.db")).contains("plum-orchard"));

        QVERIFY(QFile::remove(path("rows.csv")));
        for (const auto* format : {"csv", "html"}) {
            const auto exported = runRateScope({"export", path("secret.db"), "--as", format});
            QVERIFY2(exported.exitCode == 0, qPrintable(exported.err));
            QVERIFY(!exported.out.contains("plum-orchard"));
        }
    }

    void aRandomValueIsSecretAsIfItWereTyped()
    {
        const ScriptedServer server([](const SeenRequest& request, QTcpSocket& socket) {
            socket.write(response(400, {}, request.target));
        });
        const QByteArray key = "q8Zk3Vb7Xw2Lm9Rt5Yc1Pd6H";
        const QByteArray uuid = "3f2b8c1e-9d4a-4e7b-a6c5-1b0d9e8f7a2c";
        const QByteArray rows = "doc,k\n" + uuid + "," + key + "\n";
        const auto url = server.url("/{{doc}}?q={{k}}");
        VERIFY_CONTAINS(withRows(rows, {"run", url}).err, "body: /" + uuid + "?q={{k}}");
        for (const auto* mark : {"secrets.plain=k", "secrets.plain=q"})
            VERIFY_CONTAINS(withRows(rows, {"run", url, "--set", mark}).err, key);
    }

    void aKeyThatARedirectGivesIsNotRecorded()
    {
        const QByteArray key = "q8Zk3Vb7Xw2Lm9Rt5Yc1Pd6H";
        const ScriptedServer server(
            {response(302, {"Location: /dl/" + key + "/x"}), response(400, {}, "no " + key)});
        const auto result =
            withRows("id\n1\n", {"run", server.url("/{{id}}"), "--record", "moved.db"});
        QCOMPARE(server.requests().value(1).target, "/dl/" + key + "/x");
        VERIFY_CONTAINS(result.err, "body: no {{URL_PATH_SECRET}}");
        QVERIFY(!contentsOf(path("moved.db")).contains(key));
    }

    void aColumnDoesNotReplaceATypedCredential()
    {
        const auto result = withRows("id,x api key\n1,other\n",
                                     {"run", "demo/{{id}}", "-H", "X-Api-Key: plum-orchard"});
        VERIFY_CONTAINS(result.err, "rename the column");
    }

    void aColumnChoosesTheRequest()
    {
        const ScriptedServer server({response(200)});
        putFile(path("jobs/two.json"),
                QString(R"({"format": "ratescope-profile", "version": 2, "requests": [
                    {"name": "get", "url": "%1/get/{{id}}"},
                    {"name": "find", "url": "%1/find?q={{q}}"}]})")
                    .arg(server.url(""))
                    .toUtf8());
        const auto result = withRows(R"({"request": "Find", "q": "a"}
                                        {"request": "find", "q": "b"}
                                        {"request": "get", "id": 3})",
                                     {"run", "jobs/two.json"});
        QVERIFY2(result.exitCode == 0, qPrintable(result.err));
        QCOMPARE(targetsOf(server), "/find?q=a /find?q=b /get/3");
    }

    void aSimulationChargesEachRowsCost()
    {
        // The first row empties the bucket, and the others wait for 10 and for 30 tokens.
        const QByteArray rows = "Size\n100\n10\n30\n";
        const QStringList job{"--cost", "tokens={{size}}", "--json", "--limit",
                              "token-bucket:rate=1/s,capacity=100,unit=tokens,hint=seconds"};
        const auto simulated = withRows(rows, QStringList{"simulate"} + job).json();
        QCOMPARE(simulated["succeeded"].toInt(), 3);
        const auto elapsed = simulated["elapsed_s"].toDouble();
        QVERIFY2(elapsed >= 40 && elapsed < 50, qPrintable(QString::number(elapsed)));
        for (const auto* command : {"compare", "tune"}) {
            const auto result = withRows(rows, QStringList{command} + job);
            QVERIFY2(result.exitCode == 0, qPrintable(result.err));
        }
    }

    void noBestTimeIsGivenWhileTheCostsAreUnknown()
    {
        auto recorded = demoProfile();
        recorded.traffic = {.calls = 3, .rows = "gone.csv"};
        QVERIFY(bestPossibleTime(recorded, recorded.demo, 1));
        recorded.requests.front().costs["tokens"] = "{{size}}";
        QVERIFY(!bestPossibleTime(recorded, recorded.demo, 1));
    }

    void exportedCodeSaysThatRowsAreLeftOut()
    {
        VERIFY_CONTAINS(withRows("id\n1\n", {"export", "demo/{{id}}", "--as", "python"}).out,
                        "traffic.rows is left out");
    }
};

RATESCOPE_TEST(RowsTest)

} // namespace ratescope::test

#include "RowsTest.moc"
