#include "core/limits/LimitText.h"
#include "core/profile/file/ProfileFormat.h"
#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/RealServers.h"
#include "tests/support/world/ScriptedServer.h"

#include <QJsonArray>
#include <QTemporaryDir>

namespace ratescope::test {
namespace {

/// A loaded machine may leave the verdict open, but the truth has to be among the candidates.
bool allowsFor(const QJsonObject& json, const QString& algorithm, int capacity, double rate)
{
    const auto holds = [](const QJsonValue& range, double value) {
        return range["low"].toDouble() <= value && value <= range["high"].toDouble();
    };
    return std::ranges::any_of(json["candidates"].toVariant().toList(), [&](const QVariant& entry) {
        const auto candidate = QJsonValue::fromVariant(entry);
        return candidate["algorithm"] == algorithm && holds(candidate["capacity"], capacity) &&
               holds(candidate["rate_per_s"], rate);
    });
}

} // namespace

class ProbeCommandTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void measuresNginx()
    {
        const auto nginx = Nginx::limitedTo(10, 10);
        const auto result = runRateScope({"probe", nginx.url(), "--json", "--max-time", "12s"});
        const auto json = result.json();
        QVERIFY2(allowsFor(json, "token-bucket", 11, 10), qPrintable(result.out));
        QCOMPARE(result.exitCode, json["verdict"] == "limited" ? 0 : 1);
        const auto log = nginx.log(json["requests"].toInt());
        QCOMPARE(log.size(), json["requests"].toInt());
        QCOMPARE(log.filter("429 GET").size(), json["throttled"].toInt());
    }

    void measuresHaProxy()
    {
        const HaProxy proxy("stick-table type ip size 10 store http_req_rate(1s)\n"
                            "http-request track-sc0 src\n"
                            "http-request deny deny_status 429 if { sc_http_req_rate(0) gt 12 }\n"
                            "http-request return status 200");
        const auto result = runRateScope({"probe", proxy.url(), "--json", "--max-time", "12s"});
        QVERIFY2(allowsFor(result.json(), "sliding-counter", 12, 12), qPrintable(result.out));
    }

    void saysHowFarItLookedWhenThereIsNoLimit()
    {
        const ScriptedServer server(QByteArrayList{response(200)});
        const auto result = runRateScope({"probe", server.url(), "--max-requests", "30"});
        QCOMPARE(result.exitCode, 0);
        QCOMPARE(server.requests().size(), 30);
        VERIFY_CONTAINS(result.err, "within 30 requests, 100 refusals, 200/s and 10 min");
        VERIFY_CONTAINS(result.out, "No limit found");
        VERIFY_CONTAINS(result.out, "Tested: 30 requests");
    }

    void droppedConnectionsCannotOverrunTheBudget()
    {
        const ScriptedServer server(QByteArrayList{response(200), response(200), {}});
        const auto result = runRateScope({"probe", server.url(), "--max-requests", "7", "--json"});
        QVERIFY(server.requests().size() > 3 && server.requests().size() <= 7);
        QCOMPARE(result.json()["requests"].toInt(), server.requests().size());
    }

    void savesTheLimitForSimulate()
    {
        const QTemporaryDir folder;
        const auto profileWith = [&](const QByteArray& rest) {
            return putFile(folder.filePath("api.ratescope.json"),
                           "{\"format\": \"ratescope-profile\", \"version\": 1, \"request\": "
                           "{\"url\": \"demo\"}, " +
                               rest + "}");
        };
        auto path = profileWith("\"auth\": {\"type\": \"bearer\", \"token\": \"s3cr3t-value\"}");
        VERIFY_CONTAINS(runRateScope({"probe", path, "--save"}).err, "would drop the credential");
        VERIFY_CONTAINS(contentsOf(path), "s3cr3t-value");
        QCOMPARE(runRateScope({"probe", "demo", "--save"}).exitCode, 2);

        path = profileWith("\"name\": \"Orders\"");
        const auto found = runRateScope({"probe", path, "--save", "--json", "--horizon", "0s",
                                         "--limit", "token-bucket:rate=5/s,capacity=4"})
                               .json();
        QCOMPARE(found["verdict"], "limited");
        VERIFY_CONTAINS(contentsOf(path), "Orders");
        const auto plan = runRateScope({"tune", path, "--calls", "30", "--json"}).json();
        QCOMPARE(plan["plan"]["binding"]["source"], "measured");
    }

    void keepsTypedLimitsAndTheRuleFor503()
    {
        const QTemporaryDir folder;
        const auto nginx = Nginx::limitedTo(10, 4, 503);
        const Profile typed{.requests = {{.url = nginx.url().toStdString()}},
                            .found = {.limit = parseLimits("5000/day,source=typed")}};
        const auto path = putFile(folder.filePath("api.ratescope.json"),
                                  QByteArray::fromStdString(formatProfile(typed)));
        const auto result = runRateScope({"probe", path, "--save", "--horizon", "0s"});
        QVERIFY2(result.exitCode == 0, qPrintable(result.out));
        const auto saved = parseProfile(contentsOf(path).toStdString());
        const auto limits = knownLimitsIn(saved.found);
        QCOMPARE(limits.size(), 2U);
        QVERIFY(limits[0].limit.source == LimitSource::Measured && limits[0].limit.tested);
        QCOMPARE(formatLimit(limits[1].limit), "5000/day,source=typed");
        VERIFY_CONTAINS(formatRules(saved.signals.rules), "status 503 -> throttled");
    }

    void checksAStatedLimitOfNginx()
    {
        const QTemporaryDir folder;
        const auto junit = folder.filePath("limits.xml");
        const auto check = [&](const char* stated) {
            const auto nginx = Nginx::limitedTo(10, 4);
            return runRateScope(
                {"probe", nginx.url(), "--expect", stated, "--junit", junit, "--json"});
        };
        const auto right = check("10/s");
        QVERIFY2(right.exitCode == 0, qPrintable(right.out));
        VERIFY_CONTAINS(contentsOf(junit), "tests=\"1\" failures=\"0\"");
        const auto wrong = check("20/s");
        QCOMPARE(wrong.exitCode, 1);
        QCOMPARE(wrong.json()["checks"][0]["differences"][0], "lower");
        VERIFY_CONTAINS(contentsOf(junit), "the real limit is lower");
    }

    void aCheckThatItCannotApplyIsAnError()
    {
        for (const auto* command : {"probe", "compare", "tune", "serve"}) {
            const auto result =
                runRateScope({command, "--set", "checks.first-refusal=100",
                              command == QString("serve") ? "--limit=5/s" : "demo"});
            QCOMPARE(result.exitCode, 2);
            VERIFY_CONTAINS(result.err, "cannot apply that check");
        }
        VERIFY_CONTAINS(runRateScope({"probe", "demo", "--junit", "never.xml"}).err, "--expect");
    }

    void aReportGivesTheAnswerThatWasRecorded()
    {
        const QTemporaryDir folder;
        const auto recording = folder.filePath("probe.ratescope.db");
        const auto page = folder.filePath("probe.html");
        const auto found =
            runRateScope({"probe", "demo", "--limit", "fixed-window:limit=4,window=1s,hint=ietf",
                          "--limit", "fixed-window:limit=3000,window=1s,unit=tokens,hint=ietf",
                          "--cost", "tokens=100", "--horizon", "0s", "--record", recording,
                          "--json"})
                .json();
        QCOMPARE(found["limits"][1]["unit"], "tokens");
        QCOMPARE(runRateScope({"export", recording, "--out", page}).exitCode, 0);
        VERIFY_CONTAINS(contentsOf(page), found["summary"].toString());
    }

    void asksAtATerminal()
    {
        const ScriptedServer server(QByteArrayList{response(200)});
        const auto command =
            QString("'%1' probe %2 -X DELETE --max-requests 2").arg(PROGRAM, server.url());
        const auto answer = [&](const QByteArray& typed) {
            return runProgram("script", {"-qec", command, "/dev/null"}, typed);
        };
        const auto declined = answer("no\n");
        VERIFY_CONTAINS(declined.out, "Type yes to confirm");
        QCOMPARE(declined.exitCode, 2);
        QCOMPARE(server.requests().size(), 0);
        QCOMPARE(answer(" Yes \n").exitCode, 0);
        QCOMPARE(server.requests().size(), 2);
    }

    void stopsAt401()
    {
        const ScriptedServer server(QByteArrayList{response(401)});
        const auto result = runRateScope({"probe", server.url(), "--json"});
        QCOMPARE(result.exitCode, 1);
        QCOMPARE(server.requests().size(), 1);
        const auto json = result.json();
        QCOMPARE(json["verdict"], "inconclusive");
        for (const auto* field : {"algorithm", "rate_per_s", "capacity", "window_s", "limit"})
            QVERIFY2(json[field].isNull(), field);
    }

    void writesNeedConsent()
    {
        const ScriptedServer server(QByteArrayList{response(200)});
        QStringList arguments{"probe", server.url(), "-X", "delete", "--max-requests", "3"};
        const auto refused = runRateScope(arguments);
        QCOMPARE(refused.exitCode, 2);
        VERIFY_CONTAINS(refused.err, "--yes");
        QVERIFY(!refused.err.contains("  "));
        QCOMPARE(server.requests().size(), 0);
        QCOMPARE(runRateScope(arguments << "--yes").exitCode, 0);
        QCOMPARE(server.requests().size(), 3);
    }

    void namesABadBudget()
    {
        const auto result = runRateScope({"probe", "demo", "--max-rate", "fast"});
        QCOMPARE(result.exitCode, 2);
        VERIFY_CONTAINS(result.err, "--max-rate");
    }
};

RATESCOPE_TEST(ProbeCommandTest)

} // namespace ratescope::test

#include "ProbeCommandTest.moc"
