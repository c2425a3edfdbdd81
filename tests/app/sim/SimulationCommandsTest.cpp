#include "core/limits/LimitText.h"
#include "core/profile/file/ProfileFormat.h"
#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/RealServers.h"

#include <QJsonArray>

namespace ratescope::test {
namespace {

const QString bucketJob =
    " --limit token-bucket:rate=20/s,capacity=11 --calls 100 --concurrency 16 --seed 4";

ProgramResult runLine(const QString& line, const QString& folder = {})
{
    return runRateScope(line.split(' ', Qt::SkipEmptyParts), {}, folder);
}

} // namespace

class SimulationCommandsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void simulateSendsNothingAndRepeatsItself()
    {
        const auto nginx = Nginx::limitedTo(20, 10);
        const QTemporaryDir folder;
        const auto line =
            "simulate " + nginx.url() + bucketJob +
            " --latency 30ms --set simulation.jitter=0s --policy none --json --attempts a";
        const auto result = runLine(line, folder.path());
        QCOMPARE(result.exitCode, 1);
        QCOMPARE(result.json()["simulated"], true);
        QCOMPARE(result.json()["succeeded"], 14);
        QCOMPARE(result.json()["elapsed_s"], 0.21);
        QCOMPARE(jsonLinesOf(folder.filePath("a")).size(), 100);
        QCOMPARE(runLine(line, folder.path()).out, result.out);
        QCOMPARE(nginx.log().size(), 0);
    }

    void aSimulatedRecordingHoldsNoCredential()
    {
        const QTemporaryDir folder;
        const auto result =
            runLine("simulate http://localhost/" + bucketJob +
                        " -H X-Api-Key:hunter2hunter2 --policy learned --record r.ratescope.db",
                    folder.path());
        QCOMPARE(result.exitCode, 0);
        VERIFY_CONTAINS(result.out, "Simulated: ");
        const auto recording = contentsOf(folder.filePath("r.ratescope.db"));
        QVERIFY(recording.contains("X-Api-Key") && !recording.contains("hunter2"));
    }

    void aGivenLimitLeavesTheProfilesFaultsAlone()
    {
        const QTemporaryDir folder;
        const Profile profile{.requests = {{.url = "https://api.example.invalid/"}},
                              .demo = {.errorShare = 0.2, .outageStart = 0s},
                              .simulation = {.latency = 2s}};
        putFile(folder.filePath("p.json"), QByteArray::fromStdString(formatProfile(profile)));
        const QString job = " p.json --limit concurrency:limit=9";
        VERIFY_CONTAINS(runLine("compare" + job, folder.path()).out,
                        "with 20% errors and an outage");
        const auto result = runLine("simulate --policy none --json" + job, folder.path()).json();
        QCOMPARE(result["succeeded"], 0);
        QVERIFY(
            !runLine("compare demo --seeds 1 --limit concurrency:limit=9").out.contains("errors"));
    }

    void aFoundLimitIsNotUsedForAnotherServerOrRequest()
    {
        const QTemporaryDir folder;
        const Profile profile{.requests = {{.url = "{{base}}/items"}},
                              .found = {.limit = parseLimits("concurrency:limit=3")},
                              .variables = {{"base", "https://a.example.invalid"}}};
        putFile(folder.filePath("p.json"), QByteArray::fromStdString(formatProfile(profile)));
        QCOMPARE(runLine("simulate p.json", folder.path()).exitCode, 0);
        for (const auto* line :
             {"tune p.json -X POST", "compare p.json --var base=http://b.invalid"}) {
            const auto result = runLine(line, folder.path());
            QCOMPARE(result.exitCode, 2);
            VERIFY_CONTAINS(result.err, "--limit");
        }
    }

    void simulationAgreesWithNginx()
    {
        // Whole-second waits leave the result untouched by a busy machine's delays.
        const auto nginx = Nginx::limitedTo(20, 4);
        const QString job = " --calls 16 --concurrency 16 --policy fetch-retry --set "
                            "policy.backoff=constant --json -q";
        const auto live = runLine("run " + nginx.url() + job).json();
        const auto simulated =
            runLine("simulate --limit token-bucket:rate=20/s,capacity=5" + job).json();
        QCOMPARE(simulated["attempts"], 34);
        QCOMPARE(live["succeeded"], simulated["succeeded"]);
        QVERIFY2(live["attempts"].toInt() > 16 && live["attempts"].toInt() <= 34,
                 qPrintable(QString::number(live["attempts"].toInt())));
    }

    void compareTakesPresetsChangesAndRecordings()
    {
        const QTemporaryDir folder;
        const auto live =
            runLine("run demo --calls 5 --json -q --record live.ratescope.db", folder.path());
        const auto result =
            runLine("compare" + bucketJob +
                        " --with none --with None+attempts=40+policy.cap=1s"
                        " --with live.ratescope.db --seeds 3 --json --report r.html",
                    folder.path());
        QCOMPARE(result.exitCode, 0);
        const auto rows = result.json()["contenders"].toArray();
        QCOMPARE(rows[0]["lost"]["mean"], 89);
        QCOMPARE(rows[1]["lost"]["high"], 0);
        QCOMPARE(rows[1]["runs"], 3);
        QCOMPARE(rows[2]["simulated"], false);
        QCOMPARE(rows[2]["attempts"]["mean"], live.json()["attempts"]);
        VERIFY_CONTAINS(contentsOf(folder.filePath("r.html")), "None+attempts=40");
    }

    void tunePrintsOptionsThatSimulateTakes()
    {
        const auto result = runLine("tune" + bucketJob + " --goal fewest-refusals");
        QCOMPARE(result.exitCode, 0);
        const auto options = result.out.section("To use it, add:", 1).trimmed();
        const auto simulated = runLine("simulate" + bucketJob + " --json " + options).json();
        QCOMPARE(simulated["throttled"], 0);
        QCOMPARE(simulated["succeeded"], 100);
    }

    void tuneOpensWithThePlanAndSetsTheCallsAtOnce()
    {
        const QTemporaryDir folder;
        const QString job = "tune --limit 10/s --limit 40/day --latency 800ms --calls 35";
        const auto text = runLine(job + " --report plan.html", folder.path()).out;
        QVERIFY2(text.startsWith("35 calls: done in "), qPrintable(text));
        for (const auto& output : {text, QString(contentsOf(folder.filePath("plan.html")))}) {
            VERIFY_CONTAINS(output, "are needed, so the plan raises them from 1");
            VERIFY_CONTAINS(output, "The job fits in 40 requests a day");
        }

        const auto json = runLine(job + " --json").json();
        QCOMPARE(json["plan"]["binding"]["name"], "per-second");
        QCOMPARE(json["plan"]["fits_quotas"], true);
        QVERIFY(json["choice"]["set"].toArray().contains("traffic.concurrency=9"));
        const auto held = runLine(job + " --json --concurrency 2").json();
        QCOMPARE(held["plan"]["concurrency"], 2);
        QCOMPARE(held["plan"]["concurrency_needed"], 9);
    }

    void limitsGivenToTuneAreHandedOverInPlaceOfAProbes()
    {
        const QTemporaryDir folder;
        Profile probed{.requests = {{.url = "http://127.0.0.1:9/"}}};
        probed.found = {.limit = parseLimits("2/s"),
                        .tightest = parseLimits("2/2s"),
                        .summary = "Two a second."};
        const auto path = putFile(folder.filePath("api.ratescope.json"),
                                  QByteArray::fromStdString(formatProfile(probed)));
        const auto tuning =
            runRateScope({"tune", path, "--limit", "10/s", "--calls", "30", "--json"}).json();
        QStringList simulate{"simulate", path, "--calls", "30", "--json"};
        for (const auto& setting : tuning["choice"]["set"].toArray())
            simulate << "--set" << setting.toString();
        QVERIFY(std::abs(runRateScope(simulate).json()["elapsed_s"].toDouble() -
                         tuning["plan"]["finish_s"].toDouble()) < 0.1);
    }

    void tuneFailsOnADeadlineThatCannotBeMet()
    {
        const auto result = runLine("tune" + bucketJob + " --deadline 2s --json");
        QCOMPARE(result.exitCode, 1);
        QCOMPARE(result.json()["prospect"], "impossible");
    }

    void badUsageNamesItsCause_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("message");
        const auto row = [](const QString& line, const char* message) {
            QTest::newRow(message) << line << message;
        };
        row("simulate --calls 5", "No limit is known for this request. Give one, as in --limit");
        row("simulate --limit bucket", "is not one of token-bucket");
        row("simulate demo --clients 0", "--clients");
        row("simulate demo --calls 900000000", "at most 100,000,000 calls");
        row("compare demo --with lerned", "--with: \"lerned\" is not one of");
        row("compare demo --with none+bsae=1s", "did you mean");
        row("compare demo --with gone.ratescope.db", "gone.ratescope.db");
        row("compare demo" + QString(" --with none").repeated(5), "at most 4");
        row("compare demo --seeds 0", "--seeds");
        row("tune demo --goal deadline", "--deadline: is needed");
        row("tune demo --deadline 5", "--deadline");
        row("tune demo --duration 5s", "a number of calls");
    }

    void badUsageNamesItsCause()
    {
        QFETCH(QString, line);
        QFETCH(QString, message);
        const auto result = runLine(line);
        VERIFY_CONTAINS(result.err, message);
        QCOMPARE(result.exitCode, 2);
    }
};

RATESCOPE_TEST(SimulationCommandsTest)

} // namespace ratescope::test

#include "SimulationCommandsTest.moc"
