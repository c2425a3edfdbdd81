#include "app/secrets/Disclosure.h"
#include "core/profile/file/ProfileFormat.h"
#include "tests/support/Test.h"
#include "tests/support/world/Live.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"

#include <QDir>

namespace ratescope::test {

class JobCommandTest : public QObject {
    Q_OBJECT

    QString saved(const Profile& profile) const
    {
        return putFile(folder_.filePath("job.ratescope.json"),
                       QByteArray::fromStdString(formatProfile(profile)));
    }

    static Profile jobOf(const QString& search, const QString& upload)
    {
        auto profile = quickProfile(search, {"traffic.calls=4"});
        profile.requests = {{.name = "search", .url = search.toStdString(), .share = 3},
                            {.name = "upload", .url = upload.toStdString()}};
        return profile;
    }

    QTemporaryDir folder_;

private Q_SLOTS:
    void eachOriginGetsItsShareAndOnlyItsOwnAuth()
    {
        const ScriptedServer api({response(200)});
        const ScriptedServer other({response(200)});
        auto profile = jobOf(api.url(), other.url());
        profile.auth = {.kind = AuthKind::Bearer, .token = "{{T}}"};
        const auto result = runRateScope(
            {"run", saved(profile), "--var", "T=hunter2", "--calls", "40", "--concurrency", "4"});
        QCOMPARE(result.exitCode, 0);
        QCOMPARE(api.requests().size(), 30);
        QCOMPARE(other.requests().size(), 10);
        QCOMPARE(api.requests().last().headers.value("authorization"), "Bearer hunter2");
        QVERIFY(!other.requests().last().headers.contains("authorization"));
        VERIFY_CONTAINS(result.err, "not sent with upload");
    }

    void anOAuthTokenGoesOnlyWithTheRequestsThatCarryIt_data()
    {
        QTest::addColumn<bool>("always");
        QTest::newRow("same-origin") << false;
        QTest::newRow("always") << true;
    }

    void anOAuthTokenGoesOnlyWithTheRequestsThatCarryIt()
    {
        QFETCH(bool, always);
        const ScriptedServer issuer({response(200, {}, "{\"access_token\":\"issued\"}")});
        const ScriptedServer api({response(200)});
        const ScriptedServer other({response(307, {"Location: " + api.url("/moved").toUtf8()})});
        auto profile = jobOf(api.url(), other.url());
        profile.requests[1].authUse = always ? AuthUse::Always : AuthUse::SameOrigin;
        profile.connection.redirects = Redirects::Any;
        profile.auth = {.kind = AuthKind::OAuth2, .tokenUrl = issuer.url().toStdString()};
        QCOMPARE(runLive(profile).attempts.size(), 5U);
        QCOMPARE(issuer.requests().size(), 1);
        QCOMPARE(other.requests().first().headers.contains("authorization"), always);
        for (const auto& seen : api.requests())
            QCOMPARE(seen.headers.contains("authorization"), seen.target != "/moved");
    }

    void eachOriginChoosesItsProxyAndIsNamedForConsent()
    {
        // Only a plan is made, so nothing is sent.
        const ScopedVariable proxy("http_proxy", "http://127.0.0.1:3128");
        const auto profile = jobOf("http://127.0.0.1:1/", "http://api.example.invalid/{{id}}");
        const auto variables = resolveVariables(profile, {.process = {{"id", "7"}}});
        const auto plan = planRun(profile, variables, QDir::current(), 1);
        QCOMPARE(plan.networks.at(plan.networkOf[0]).proxy.type(), QNetworkProxy::NoProxy);
        QCOMPARE(plan.networks.at(plan.networkOf[1]).proxy.port(), 3128);
        const Disclosure disclosure(profile, variables, {});
        QVERIFY(disclosure.needsConsent());
        QCOMPARE(disclosure.destinations().size(), 2U);
    }

    void onlyPicksARequestForTheOptionsThatNeedOne()
    {
        const ScriptedServer api({response(200)});
        const auto path = saved(jobOf(api.url("/{{unset}}"), api.url("/upload")));
        QCOMPARE(runRateScope({"run", path, "--only", "Upload", "-d", "a=1"}).exitCode, 0);
        QCOMPARE(api.requests().size(), 1);
        QCOMPARE(api.requests().first().method + api.requests().first().target, "POST/upload");

        QCOMPARE(runRateScope({"run", path, "--var", "unset=x", "-H", "X-A: 1"}).exitCode, 0);
        for (const auto& seen : api.requests().mid(1))
            QCOMPARE(seen.headers.value("x-a"), "1");
    }

    void whatCannotWorkIsRefusedBeforeAnythingIsSent()
    {
        const ScriptedServer api({response(200)});
        const ScriptedServer other({response(200)});
        const auto path = saved(jobOf(api.url(), other.url()));
        const auto refusal = [](const QStringList& arguments) {
            const auto result = runRateScope(arguments);
            return result.exitCode == 2 ? result.err : QString("not refused");
        };
        VERIFY_CONTAINS(refusal({"run", path, "-X", "PUT"}), "--only search");
        VERIFY_CONTAINS(refusal({"run", path, "--only", "serch"}), "did you mean search?");
        VERIFY_CONTAINS(refusal({"run", path, "-H", "Authorization: Bearer x1"}),
                        "several origins");
        VERIFY_CONTAINS(refusal({"run", path, "--cost", "tokens={{n}}", "--var", "n=many"}),
                        "\"many\" is not a number");
        VERIFY_CONTAINS(refusal({"run", "demo", "--limit", "5 tokens/s"}), "--cost tokens=");
        VERIFY_CONTAINS(refusal({"run", saved(jobOf(api.url(), "demo"))}), "goes to the demo API");
        QCOMPARE(api.requests().size() + other.requests().size(), 0);
    }

    void theDemoApiAndTheSimulatorChargeTheSameCosts()
    {
        const auto path = saved(jobOf("demo/a", "demo/b"));
        for (const char* command : {"run", "simulate"}) {
            const auto json = runRateScope({command, path, "--limit", "250 tokens/h,on=search",
                                            "--cost", "tokens={{n}}", "--var", "n=100", "--calls",
                                            "8", "--policy", "none", "--json"})
                                  .json();
            QCOMPARE(json["succeeded"].toInt(), 4);
            QCOMPARE(json["requests"]["upload"]["succeeded"].toInt(), 2);
        }
    }

    void codeSaysWhichRequestItHolds()
    {
        const auto path = saved(jobOf("http://127.0.0.1/search", "http://127.0.0.1/upload"));
        VERIFY_CONTAINS(runRateScope({"export", path, "--as", "python"}).out,
                        "only search is here");
        VERIFY_CONTAINS(runRateScope({"export", path, "--as", "k6", "--only", "upload"}).out,
                        "127.0.0.1/upload");
    }
};

RATESCOPE_TEST(JobCommandTest)

} // namespace ratescope::test

#include "JobCommandTest.moc"
