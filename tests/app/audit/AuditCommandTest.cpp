#include "app/storage/Exports.h"
#include "app/storage/Files.h"
#include "core/profile/file/ProfileFormat.h"
#include "tests/support/Test.h"
#include "tests/support/world/Program.h"

#include <QJsonArray>
#include <QTemporaryDir>

namespace ratescope::test {

/// Real clients. A busy machine can hide that waits have no jitter, so that is never asserted here.
class AuditCommandTest : public QObject {
    Q_OBJECT

    static ProgramResult audit(const QStringList& options, const QStringList& command)
    {
        return runRateScope(QStringList("audit") + options + QStringList("--") + command);
    }

    static QString harmsIn(const ProgramResult& result)
    {
        QStringList ids;
        for (const auto& finding : result.json()["findings"].toArray()) {
            if (finding.toObject()["harmful"].toBool())
                ids.push_back(finding.toObject()["id"].toString());
        }
        return ids.join(' ');
    }

    /// Each wait is no shorter than expected, and nearer to that than to twice as long.
    static bool waitsAre(const ProgramResult& result, const QList<double>& expected)
    {
        return std::ranges::equal(result.json()["waits_s"].toArray().toVariantList(), expected,
                                  [](const QVariant& seen, double wait) {
                                      return seen.toDouble() >= wait * 0.98 &&
                                             seen.toDouble() < wait * 1.5 + 0.2;
                                  });
    }

    QTemporaryDir folder_;

private Q_SLOTS:
    void curlRepeatsAPostAfterA500()
    {
        const auto junit = folder_.filePath("audit.xml");
        const auto saved = putFile(folder_.filePath("ours.ratescope.json"),
                                   QByteArray::fromStdString(formatProfile(
                                       {.name = "Kept", .requests = {{.url = "demo/kept"}}})));
        const auto result = audit({"--json", "--junit", junit, "--save", saved},
                                  {"curl", "-s", "--retry", "2", "-d", "a=1", "-H",
                                   "X-Api-Key: sample-token-1234", "{url}/a?k=sample-token-1234"});
        QCOMPARE(result.exitCode, 1);
        QCOMPARE(harmsIn(result), "repeats-write");
        QCOMPARE(result.json()["attempts"].toInt(), 3);
        QVERIFY2(waitsAre(result, {1, 2}), qPrintable(result.out));
        QCOMPARE(result.json()["policy"].toObject()["writes"].toString(), "always");
        VERIFY_CONTAINS(contentsOf(junit), "After 500 it sent the POST 3 times");
        QVERIFY(!(result.out + result.err + contentsOf(junit) + contentsOf(saved))
                     .contains("sample-token"));

        const auto profile = readProfile(saved);
        QCOMPARE(profile.name, "Kept");
        QCOMPARE(profile.policy.attempts, 3U);
        QCOMPARE(profile.policy.retryStatuses.format(), "408, 429, 5xx");
        QVERIFY(!profile.policy.retryNetworkErrors);
        QCOMPARE(runRateScope({"compare", "demo", "--with", saved, "--with", "learned", "--calls",
                               "10", "--seeds", "1"})
                     .exitCode,
                 0);
    }

    void urllib3MakesItsFirstRetryAtOnceWhichIsNoFault()
    {
        const auto result = audit(
            {"--json"},
            {"/usr/bin/python3", "-c",
             "import os, urllib3\n"
             "retry = urllib3.Retry(3, backoff_factor=0.3, status_forcelist=[429, 500, 503])\n"
             "urllib3.PoolManager(retries=retry).request('GET', os.environ['RATESCOPE_URL'])"});
        QCOMPARE(result.exitCode, 0);
        QCOMPARE(result.json()["attempts"].toInt(), 4);
        QVERIFY2(waitsAre(result, {0, 0.6, 1.2}), qPrintable(result.out));
    }

    void aWrapperThatCatchesItsOwnErrorsRetriesA404AndMultipliesItsAttempts()
    {
        const auto script = putFile(folder_.filePath("wrapper.mjs"), R"(
            const pause = () => new Promise((done) => setTimeout(done, 150));
            async function get(url, retries) {
              try {
                const response = await fetch(url);
                if (response.ok) return response;
                if (retries === 0 || (response.status < 500 && response.status !== 429))
                  throw new Error(`HTTP ${response.status}`);
                await pause();
                return await get(url, retries - 1);
              } catch (error) {
                if (retries === 0) throw error;
                await pause();
                return get(url, retries - 1);
              }
            }
            await get(process.env.RATESCOPE_URL, 3);)");
        const auto result = audit({}, {"node", script});
        QCOMPARE(result.exitCode, 1);
        VERIFY_CONTAINS(result.out, "It has 2 faults that do harm.");
        VERIFY_CONTAINS(result.out, "It made 4 attempts against a 404.");
        VERIFY_CONTAINS(result.out, "(ignores-hint)");
        VERIFY_CONTAINS(result.out, "up to 15 attempts for one GET");
    }

    void exportedCodePassesItsOwnAudit_data()
    {
        QTest::addColumn<QString>("program");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("call");
        QTest::newRow("fetch") << "node"
                               << "code.mjs" << QByteArray("await sendRequest();");
        QTest::newRow("python") << "/usr/bin/python3"
                                << "code.py" << QByteArray("send_request()");
    }

    void exportedCodePassesItsOwnAudit()
    {
        QFETCH(QString, program);
        QFETCH(QString, file);
        QFETCH(QByteArray, call);
        const Profile profile{.requests = {{.method = "POST", .url = "{{RATESCOPE_URL}}/orders"}},
                              .policy = {.attempts = 4, .writes = WriteRetries::WithKey}};
        const auto code = profileAsCode(profile, parseName<ExportFormat>(QTest::currentDataTag()));
        const auto result =
            audit({"--json"}, {program, putFile(folder_.filePath(file),
                                                QByteArray::fromStdString(code.text) + call)});
        QVERIFY2(result.exitCode == 0, qPrintable(result.out + result.err));
        QCOMPARE(result.json()["findings"].toArray().size(), 0);
        QCOMPARE(result.json()["attempts"].toInt(), 4);
        QCOMPARE(result.json()["policy"].toObject()["writes"].toString(), "idempotency-key");
    }

    void aProgramThatNeverCallsRunsOnceAndGetsNoCleanBill()
    {
        const auto runs = folder_.filePath("runs");
        const auto junit = folder_.filePath("none.xml");
        const auto saved = folder_.filePath("none.ratescope.json");
        const auto result = audit({"--junit", junit, "--save", saved},
                                  {"sh", "-c", "echo run >> $0; echo no such module", runs});
        QCOMPARE(result.exitCode, 3);
        VERIFY_CONTAINS(result.out, "No request came");
        VERIFY_CONTAINS(result.err, "no such module");
        VERIFY_CONTAINS(contentsOf(junit), "<failure");
        QCOMPARE(contentsOf(runs), "run\n");
        QVERIFY(!QFile::exists(saved));
    }

    void aLoopOfCallsIsNotTakenForRetriesAndLeavesNoProcess()
    {
        const auto ids = folder_.filePath("ids");
        const auto result =
            audit({"--json"},
                  {"sh", "-c", "sleep 100 & echo $! >> $0; while :; do curl -s {url}; done", ids});
        QCOMPARE(result.exitCode, 3);
        QCOMPARE(result.json()["verdict"].toString(), "several-requests");
        QCOMPARE(result.json()["findings"].toArray().size(), 0);
        const auto started = contentsOf(ids).trimmed().split('\n');
        for (const auto& id : started)
            QVERIFY(!QFile::exists("/proc/" + id));
    }

    void badUsageRunsNothing()
    {
        const auto script = putFile(folder_.filePath("call.sh"), "echo kept");
        for (const auto& [options, complaint] : QList<std::pair<QStringList, QString>>{
                 {{"--max-time", "1s"}, "--max-time: must be from 10s"},
                 {{"--junit", script}, "--junit"},
                 {{"--save", script}, "--save"},
                 {{"--save", folder_.filePath("no/such/folder")}, "--save"}}) {
            const auto result = audit(options, {"sh", script});
            QCOMPARE(result.exitCode, 2);
            VERIFY_CONTAINS(result.err, complaint);
        }
        QCOMPARE(contentsOf(script), "echo kept");
        VERIFY_CONTAINS(runRateScope({"audit"}).err, "after --");
        VERIFY_CONTAINS(audit({}, {"no-such-program"}).err, "no program");
    }
};

RATESCOPE_TEST(AuditCommandTest)

} // namespace ratescope::test

#include "AuditCommandTest.moc"
