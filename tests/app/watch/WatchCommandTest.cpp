#include "app/storage/RecordingFile.h"
#include "core/results/RunStore.h"
#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QTemporaryDir>

namespace ratescope::test {

/// `ratescope watch -- COMMAND`, with real clients.
class WatchCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    ProgramResult watch(const QStringList& arguments) const
    {
        return runRateScope(QStringList{"watch"} + arguments, {}, folder_.path());
    }

    static QStringList findingsOf(const ProgramResult& result)
    {
        QStringList ids;
        for (const auto& finding : result.json()["findings"].toArray())
            ids.push_back(finding.toObject()["id"].toString());
        return ids;
    }

    static bool isAlive(const QString& pid) { return QFileInfo::exists("/proc/" + pid.trimmed()); }

private Q_SLOTS:
    void curlsRetriesReachEveryOutput()
    {
        const ScriptedServer server(
            QByteArrayList{response(429, {"Retry-After: 1"}), response(200, {}, "the body")});
        const auto result = watch({server.url(), "--json", "--record", "a.ratescope", "--attempts",
                                   "a.jsonl", "--", "curl", "-s", "--retry", "2", "{url}/items"});
        QVERIFY2(result.exitCode == 0, qPrintable(result.err));
        VERIFY_CONTAINS(result.err, "the body");
        QCOMPARE(result.json()["calls"], 1);
        QCOMPARE(result.json()["attempts"], 2);
        QCOMPARE(findingsOf(result), QStringList());

        const auto lines = jsonLinesOf(folder_.filePath("a.jsonl"));
        QCOMPARE(lines.size(), 2);
        QCOMPARE(lines[0]["reason"], "client-retried");
        QVERIFY(lines[0]["wait_ms"].toDouble() >= 1000);
        const auto recorded = loadRecording(folder_.filePath("a.ratescope"));
        QCOMPARE(recorded->info().kind, RunKind::Watched);
        QCOMPARE(toSeconds(recorded->summary().totals.waited),
                 result.json()["waited_s"].toDouble());
        VERIFY_CONTAINS(
            runRateScope({"export", folder_.filePath("a.ratescope"), "--as", "html"}).out,
            "A watched program");
    }

    void aClientThatIgnoresTheHintIsFoundOut()
    {
        const QString program = "(async () => { for (const id of 'abb') await (await "
                                "fetch(process.env.RATESCOPE_URL + '/' + id)).text(); })()";
        const auto result =
            watch({"demo", "--limit", "1/h,hint=seconds", "--json", "--", "node", "-e", program});
        QCOMPARE(result.exitCode, 1);
        QCOMPARE(result.json()["calls"], 2);
        QCOMPARE(result.json()["failed"], 1);
        QVERIFY(findingsOf(result).contains("retried-before-hint"));
    }

    void aClientThatWaitsUntilTheHintedDateIsNotEarly()
    {
        const auto result = watch({"demo", "--limit", "1/s,hint=date", "--json", "--", "curl", "-s",
                                   "--retry", "5", "{url}/[1-3]"});
        QCOMPARE(result.json()["succeeded"], 3);
        QVERIFY(!findingsOf(result).contains("retried-before-hint"));
    }

    void callersSideBySideAreCalledAGuess()
    {
        const auto result =
            watch({"demo", "--limit", "2/s", "--json", "--", "sh", "-c",
                   "for i in 1 2 3 4; do curl -s --retry 9 {url}/same & done; wait"});
        QCOMPARE(result.json()["calls"], 4);
        QCOMPARE(result.json()["succeeded"], 4);
        QVERIFY(!findingsOf(result).contains("retried-before-hint"));
    }

    void noCredentialIsAddedOrKept()
    {
        const ScriptedServer server([](const SeenRequest& request, QTcpSocket& socket) {
            socket.write(response(400,
                                  {"RateLimit: \"" + request.headers["x-api-key"] + "\";r=1;t=1"},
                                  request.target + request.headers.values().join(' ') + " " +
                                      request.body.mid(13, 11)));
        });
        putFile(folder_.filePath("p.json"),
                QString(R"({"format": "ratescope-profile", "version": 2, "request": {"url": "%1",)"
                        R"("headers": [{"name": "X-Own", "value": "{{UNSET_TOKEN}}"}]}})")
                    .arg(server.url("/x"))
                    .toUtf8());
        const auto result = watch({"p.json",      "--record",
                                   "s.ratescope", "--attempts",
                                   "s.jsonl",     "--",
                                   "curl",        "-so",
                                   "/dev/null",   "{url}/a?access_token=quiet7query",
                                   "-H",          "X-Api-Key: quiet7key",
                                   "-H",          "X-Odd: quiet7odd",
                                   "-u",          "me:quiet7basic",
                                   "-b",          "sid=quiet7cookie",
                                   "-d",          "{\"password\":\"quiet7inner\"}"});
        QVERIFY2(server.requests().size() == 1, qPrintable(result.err));
        QVERIFY(!server.requests().front().headers.contains("x-own"));
        QCOMPARE(server.requests().front().headers["x-odd"], "quiet7odd");
        const auto kept = contentsOf(folder_.filePath("s.ratescope")) +
                          contentsOf(folder_.filePath("s.jsonl")) + result.out.toUtf8() +
                          result.err.toUtf8();
        QVERIFY(kept.contains("X-Odd"));
        QVERIFY2(!kept.contains("quiet7"), kept.mid(kept.indexOf("quiet7") - 20, 40));
        QVERIFY(!kept.contains(QByteArray("me:quiet7basic").toBase64()));
    }

    void theWordsReachTheProgramAsTyped()
    {
        const auto result = watch({"demo", "-q", "--", "printf", "%s|", "$HOME", "[a,b]", "", "run",
                                   "--json", "--", "{url}"});
        VERIFY_CONTAINS(result.err, "$HOME|[a,b]||run|--json|--|http://127.0.0.1:");
        VERIFY_CONTAINS(result.err, "No request came");
        QCOMPARE(result.exitCode, 1);
        QCOMPARE(watch({"demo", "true"}).exitCode, 2);
        VERIFY_CONTAINS(watch({"demo", "--", "no-such-program"}).err, "no program");
    }

    void aFailedCommandFailsTheRun()
    {
        const auto result = watch({"demo", "--limit", "9/s", "--check", "max-failed=0", "--", "sh",
                                   "-c", "curl -s {url}; exit 7"});
        VERIFY_CONTAINS(result.out, "exit code 7");
        QCOMPARE(result.exitCode, 1);
    }

    void budgetsEndTheCommand()
    {
        const auto result = watch({"demo", "--json", "--set", "policy.run-attempts=3", "--", "sh",
                                   "-c", "for i in $(seq 2000); do curl -s {url}/$i; done"});
        QCOMPARE(result.json()["attempts"], 3);
        QCOMPARE(result.json()["cut_short"], "run-attempts");
        QCOMPARE(watch({"demo", "--json", "--duration", "100ms", "--", "sleep", "100"})
                     .json()["cut_short"],
                 "run-time");
    }

    void noProcessIsLeftBehind()
    {
        const auto result = watch({"demo", "-q", "--", "sh", "-c", "setsid sleep 100 & echo $!"});
        QVERIFY(result.err.section('\n', 0, 0).toInt() > 0);
        QVERIFY(!isAlive(result.err.section('\n', 0, 0)));

        QProcess killed;
        killed.setReadChannel(QProcess::StandardError);
        killed.start(PROGRAM, {"watch", "demo", "-q", "--", "sh", "-c",
                               "trap '' TERM; echo $$; exec sleep 100"});
        QVERIFY(killed.waitForReadyRead());
        const QString pid = killed.readLine();
        QVERIFY(isAlive(pid));
        killed.kill();
        QTRY_VERIFY_WITH_TIMEOUT(!isAlive(pid), 30'000);
    }
};

RATESCOPE_TEST(WatchCommandTest)

} // namespace ratescope::test

#include "WatchCommandTest.moc"
