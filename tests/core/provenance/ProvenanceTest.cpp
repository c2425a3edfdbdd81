#include "core/provenance/Provenance.h"

#include "core/base/Json.h"
#include "core/limits/LimitText.h"
#include "core/profile/file/ProfileFormat.h"
#include "core/provenance/KnownLimits.h"
#include "core/sim/Simulation.h"
#include "tests/support/Test.h"

namespace ratescope::test {

class ProvenanceTest : public QObject {
    Q_OBJECT

    static Profile probed(Profile profile, const VariableSources& sources = {})
    {
        profile.found = {.limit = parseLimits("concurrency:limit=3"),
                         .measuredOn = provenanceOf(profile, resolveVariables(profile, sources))};
        return profile;
    }

    static bool knowsLimitWith(Profile profile, const VariableSources& sources)
    {
        settleFoundLimit(profile, resolveVariables(profile, sources));
        return knowsLimit(profile);
    }

private Q_SLOTS:
    void aHostThatMayBeSecretIsNotKeptYetToldFromOthers()
    {
        Profile profile{.requests = {{.url = "https://{{host}}/items"}}};
        const auto aimedAt = [&](const char* host) {
            return resolveVariables(profile, {.given = {{"host", host}}});
        };
        profile.found = {.limit = parseLimits("10/s"),
                         .measuredOn = provenanceOf(profile, aimedAt("staging.api.example.com"))};
        QVERIFY(profile.found.measuredOn.origin.find("example") == std::string::npos);
        for (const auto& [host, holds] : {std::pair("staging.api.example.com", true),
                                          std::pair("production.api.example.com", false)}) {
            auto settled = profile;
            settleFoundLimit(settled, aimedAt(host));
            QCOMPARE(settled.found.limit.has_value(), holds);
        }
    }

    void aFoundLimitHoldsOnlyForItsRequest_data()
    {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("url");
        QTest::addColumn<bool>("holds");
        QTest::newRow("same") << "GET"
                              << "https://a.example/items?x=1" << true;
        QTest::newRow("spelling") << "get"
                                  << " HTTPS://A.example:443/items?x=1#top" << true;
        QTest::newRow("variable") << "GET"
                                  << "{{base}}/items?x=1" << true;
        QTest::newRow("host") << "GET"
                              << "https://b.example/items?x=1" << false;
        QTest::newRow("port") << "GET"
                              << "https://a.example:8443/items?x=1" << false;
        QTest::newRow("path") << "GET"
                              << "https://a.example/search?x=1" << false;
        QTest::newRow("query") << "GET"
                               << "https://a.example/items?x=2" << false;
        QTest::newRow("method") << "POST"
                                << "https://a.example/items?x=1" << false;
        QTest::newRow("unknown") << "GET"
                                 << "{{other}}/items?x=1" << false;
        QTest::newRow("circle") << "GET"
                                << "{{loop}}/items?x=1" << false;
    }

    void aFoundLimitHoldsOnlyForItsRequest()
    {
        QFETCH(QString, method);
        QFETCH(QString, url);
        QFETCH(bool, holds);
        auto profile =
            probed({.requests = {{.url = "https://a.example/items?x=1"}},
                    .variables = {{"base", "https://a.example"}, {"loop", "{{loop}}{{loop}}"}}});
        profile.requests.front() = {.method = method.toStdString(), .url = url.toStdString()};
        QCOMPARE(knowsLimit(profile), holds);
        QCOMPARE(knowsLimit(parseProfile(formatProfile(profile))), holds);
    }

    void theLimitsOfAJobHoldForAPartOfIt()
    {
        auto profile = probed({.requests = {{.name = "list", .url = "https://a.example/list"},
                                            {.name = "find", .url = "https://a.example/find"}}});
        profile.requests.front().share = 0;
        QVERIFY(knowsLimit(profile));
    }

    void aGivenLimitStandsInOnlyForThoseOfItsKind()
    {
        const Profile profile{.found = {.limit = parseLimits("5/s; 900 tokens/min; 1000/day")}};
        const auto sizesWith = [&](const char* given) {
            QList<std::uint32_t> sizes;
            for (const auto& limit : withOtherKnownLimits(parseLimits(given), profile))
                sizes << limit.rule.capacity;
            return sizes;
        };
        QCOMPARE(sizesWith("200/day"), (QList{200U, 5U, 900U}));
        QCOMPARE(sizesWith("100/min"), (QList{100U, 900U, 1000U}));
        QCOMPARE(sizesWith("50 tokens/s"), (QList{50U, 5U, 1000U}));
    }

    void anOriginFromOutsideTheProfileIsRemembered()
    {
        const VariableSources first{.given = {{"base", "http://a.example"}}};
        const VariableSources second{.process = {{"base", "http://b.example"}}};
        const auto open = probed({.requests = {{.url = "{{base}}/items"}}}, first);
        QVERIFY(knowsLimitWith(open, first));
        QVERIFY(knowsLimitWith(open, {}));
        QVERIFY(!knowsLimitWith(open, second));

        const auto overridden = probed(
            {.requests = {{.url = "{{base}}/items"}}, .variables = {{"base", "http://c.example"}}},
            first);
        QVERIFY(knowsLimitWith(overridden, first));
        QVERIFY(!knowsLimitWith(overridden, {}));
    }

    void aLimitOfUnstatedOriginBelongsToItsProfilesOwnRequest()
    {
        auto profile = parseProfile(
            formatJson({{"format", "ratescope-profile"},
                        {"version", 1},
                        {"request", {{"url", "{{base}}/items?api_key=hunter2hunter2"}}},
                        {"found", {{"limit", "concurrency:limit=3"}}},
                        {"variables", {{"base", "https://a.example"}}},
                        {"environments", {{"staging", {{"base", "https://b.example"}}}}}}));
        QVERIFY(knowsLimit(profile));
        QVERIFY(formatProfile(profile).find("hunter2") == std::string::npos);
        QVERIFY(knowsLimit(parseProfile(formatProfile(profile))));
        profile.environment = "staging";
        QVERIFY(!knowsLimit(profile));
        VERIFY_CONTAINS(whyNoLimit(profile), "another request, to https://a.example");
    }
};

RATESCOPE_TEST(ProvenanceTest)

} // namespace ratescope::test

#include "ProvenanceTest.moc"
