#include "app/storage/Exports.h"
#include "core/base/Random.h"
#include "core/export/report/ComparisonPage.h"
#include "core/export/report/Recommendation.h"
#include "core/export/report/RunPage.h"
#include "core/import/Import.h"
#include "core/limits/LimitText.h"
#include "core/probe/Prober.h"
#include "core/probe/SearchStage.h"
#include "core/sim/VirtualDriver.h"
#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace ratescope::test {

class ExportCommandTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        const ScriptedServer server(
            {response(429, {"Retry-After: 0"}), response(200),
             response(404, {"X-Note: =1+1"}, "=1+1 <script>alert(1)</script> sample-token-1234")});
        QCOMPARE(runRateScope({"run", server.url("/a?q=<b>"), "-H",
                               "Authorization: Bearer sample-token-1234", "--calls", "2", "--set",
                               "policy.base=1ms", "--record", recording_, "--attempts",
                               folder_.filePath("live.jsonl")})
                     .exitCode,
                 1);
    }

    void writesTheSameAttemptsInEachFormat()
    {
        QCOMPARE(exported("jsonl").toUtf8(), contentsOf(folder_.filePath("live.jsonl")));
        const auto lines = jsonLinesOf(folder_.filePath("live.jsonl"));
        const auto rows = exported("csv").split("\r\n", Qt::SkipEmptyParts);
        QCOMPARE(rows.size(), 4);
        const auto columns = rows[0].split(',');
        for (int row = 0; row < 3; ++row) {
            const auto cells = rows[row + 1].split(',');
            QCOMPARE(cells.size(), columns.size());
            for (const auto& key : lines[row].keys()) {
                const auto cell = cells.value(columns.indexOf(key), "missing");
                QCOMPARE(lines[row][key].isDouble() ? QJsonValue(cell.toDouble())
                         : cell.isEmpty()           ? QJsonValue()
                                                    : cell,
                         lines[row].value(key));
            }
        }
        QVERIFY(!exported("csv").contains('='));

        const auto entries = runRateScope({"export", recording_, "--as", "har", "--bodies"})
                                 .json()["log"]
                                 .toObject()["entries"]
                                 .toArray();
        QCOMPARE(entries.size(), 3);
        QCOMPARE(entries.at(0)["response"]["status"].toInt(), 429);
        VERIFY_CONTAINS(entries.at(2)["response"]["content"]["text"].toString(), "<script>");
        QCOMPARE(importRequests(exported("har").toStdString()).requests.size(), 3U);
    }

    void putsTheConclusionFirstAndKeepsServerTextAsText()
    {
        const auto page = runRateScope({"export", recording_, "--as", "html", "--bodies"}).out;
        qsizetype place = 0;
        for (const char* part :
             {"<h1>1 of 2 calls succeeded", "<h2>Limits", "No limit is known", "<h2>Recommendation",
              "Check the request", "<svg", "lost call", "Failed calls", "&#60;script&#62;alert(1)",
              "<h2>Policy", "How to repeat it"}) {
            place = page.indexOf(part, place);
            QVERIFY2(place > 0, part);
        }
        QVERIFY(!page.contains(QRegularExpression("<script|<b>|<img|src=|href=\"http|url\\(")));
    }

    void comparesRecordingsAndSaysHowToRepeatThat()
    {
        QStringList arguments{"export", "--as", "html"};
        for (const QString base : {"100ms", "3s"}) {
            const auto path = folder_.filePath(base + ".ratescope.db");
            runRateScope({"simulate", "--limit", "token-bucket:rate=20/s,capacity=5", "--calls",
                          "50", "--concurrency", "5", "--seed", "3", "--set", "policy.attempts=30",
                          "--set", "policy.base=" + base, "--record", path});
            arguments += base == "3s" ? QStringList{"--with", path} : QStringList{path};
        }
        const auto page = runRateScope(arguments).out;
        VERIFY_CONTAINS(page, "<h1>100ms");
        VERIFY_CONTAINS(page, "<li>20 requests a second, in bursts of up to 5.");
        VERIFY_CONTAINS(page, "<td>Base</td><td>100ms</td><td>3s</td>");
        QCOMPARE(page.count("Attempts a second over time"), 2);
        QCOMPARE(page.count("The room left under each limit"), 2);

        const auto between = [&](const QString& start) {
            return page.section(start, 1, 1).section("</pre>", 0, 0);
        };
        putFile(folder_.filePath("report.ratescope.json"),
                between("</summary><pre>").replace("&#34;", "\"").toUtf8());
        const auto again = runRateScope(between("<pre>ratescope ").split(' '), {}, folder_.path());
        const auto attempts = page.section("<td>Attempts</td><td>", 1, 1).section('<', 0, 0);
        QVERIFY(!attempts.isEmpty());
        VERIFY_CONTAINS(again.out, attempts);
        QCOMPARE(again.exitCode, 0);
    }

    void aComparisonGivesAWatchedProgramNoPolicy()
    {
        auto run = recordedRun(recording_);
        run.info.kind = RunKind::Watched;
        const std::vector runs{comparedAlone("before", run), comparedAlone("after", run)};
        const auto page = asQString(comparisonPage(runs, builtInTemplate));
        VERIFY_CONTAINS(page, "<h2>Results");
        QVERIFY(!page.contains("Policy of") && !page.contains("How to repeat it"));
    }

    void aRecommendationSaysWhichRequestsALimitIsFor()
    {
        VERIFY_CONTAINS(recommendationFor(parseLimits("100/min,on=search")),
                        "100 requests a minute (for search)");
    }

    void reportsTheLimitThatAProbeFound()
    {
        const RunInfo info{.kind = RunKind::Probe};
        Prober prober(ProbeBudget(info.profile.probe), 30s,
                      {std::make_shared<SearchStage>(Random(1))});
        ModelledApi api({.limit = parseLimit("token-bucket:rate=20/s,capacity=11"), .latency = 2ms},
                        2);
        RunBatch whole;
        VirtualDriver driver({&prober}, api, [&](std::size_t, const Attempt& attempt) {
            whole.attempts.push_back(attempt);
        });
        driver.run();
        whole.now = driver.now();
        const auto path = folder_.filePath("probe.html");
        exportRun({info, [&](const auto& take) { take(whole); }}, ExportFormat::Html, path);
        VERIFY_CONTAINS(contentsOf(path), "<h1>Token bucket: 20");
        VERIFY_CONTAINS(contentsOf(path), "bursts of 11");
        VERIFY_CONTAINS(contentsOf(path), "<pre>ratescope probe report.ratescope.json");
    }

    void reportsWhyAProbeEnded()
    {
        const ScriptedServer server({response(404)});
        const auto path = folder_.filePath("probe.ratescope.db");
        QCOMPARE(runRateScope({"probe", server.url(), "--record", path}).exitCode, 1);
        const auto page = runRateScope({"export", path, "--as", "html"}).out;
        VERIFY_CONTAINS(page, "<h1>Inconclusive");
        VERIFY_CONTAINS(page, "status 404");
    }

    void holdsNoSecretInAnyFormat()
    {
        for (const auto format : namesOf(ExportFormat{})) {
            const auto text = exported(format.data());
            QVERIFY2(!text.isEmpty() && !text.contains("sample-token"), format.data());
        }
        const auto code = runRateScope({"export", "http://h/{{page}}/{{v}}", "--as", "python",
                                        "--var", "page=12", "--var", "v=sample-0123456789abcdef"})
                              .out;
        VERIFY_CONTAINS(code, "\"http://h/12/\" + os.environ[\"v\"]");
    }

    void readsARunOnceAndDrawsItsFirstCallLowest()
    {
        int readings = 0;
        const auto read = [&](const BatchSink& take) {
            ++readings;
            take({.attempts = {{.call = 1}, {.call = 2, .outcome = Outcome::Throttled}},
                  .now = Instant{1s}});
        };
        const auto chart = QString::fromStdString(runPage({.read = read}, builtInTemplate))
                               .section("class=\"chart\"", 1, 1);
        QCOMPARE(readings, 1);
        const auto yOf = [&](const QString& outcome) {
            return QRegularExpression(outcome + "\"[^M]*M\\d+ (\\d+)")
                .match(chart)
                .captured(1)
                .toInt();
        };
        QVERIFY(yOf("success") > yOf("throttled") && yOf("throttled") > 0);
    }

    void keepsAReportOfAMillionAttemptsUnderTwoMegabytes()
    {
        // Scattered at random, which is the worst case for the charts.
        const auto read = [](const auto& take) {
            Random random(1);
            for (int batches = 0; batches < 100; ++batches) {
                RunBatch batch{.now = Instant{1000s}};
                for (int row = 0; row < 10'000; ++row)
                    batch.attempts.push_back(
                        {.sent = Instant{random.between(0s, 1000s)},
                         .latency = random.between(0s, 1s),
                         .wait = random.between(0s, 3s),
                         .call = static_cast<std::uint32_t>(random.between(1, 1e6)),
                         .status = static_cast<std::uint16_t>(random.between(200, 600)),
                         .outcome = static_cast<Outcome>(4 * std::pow(random.unit(), 60)),
                         .reason = Reason::Backoff});
                take(batch);
            }
        };
        const auto size = runPage({.read = read}, builtInTemplate).size();
        qInfo("%zu bytes", size);
        QCOMPARE_LT(size, 2'000'000U);
    }

    void saysWhatIsWrongAndLosesNoFile()
    {
        const auto errorOf = [](const QStringList& arguments) {
            const auto result = runRateScope(QStringList{"export"} + arguments);
            return result.exitCode == 2 ? result.err : "no error";
        };
        const auto profile = putFile(folder_.filePath("a.ratescope.json"), "{}");
        const auto before = contentsOf(recording_);
        VERIFY_CONTAINS(errorOf({recording_, "--as", "csv", "--out", recording_}),
                        "would overwrite");
        VERIFY_CONTAINS(errorOf({"demo", "--as", "k6", "--out", recording_}), "never replaced");
        VERIFY_CONTAINS(errorOf({recording_, "--as", "csv", "--out", profile}), "never replaced");
        VERIFY_CONTAINS(errorOf({profile, "--as", "html"}), "is not a recording");
        VERIFY_CONTAINS(errorOf({recording_, "--as", "pdf"}), "html, csv");
        VERIFY_CONTAINS(errorOf({recording_, "--out", folder_.filePath("none/a.csv")}),
                        "folder that does not exist");
        QCOMPARE(contentsOf(recording_), before);
    }

private:
    QString exported(const QString& format) const
    {
        return runRateScope({"export", recording_, "--as", format}).out;
    }

    QTemporaryDir folder_;
    QString recording_ = folder_.filePath("run.ratescope.db");
};

RATESCOPE_TEST(ExportCommandTest)

} // namespace ratescope::test

#include "ExportCommandTest.moc"
