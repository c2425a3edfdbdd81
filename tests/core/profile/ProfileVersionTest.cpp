#include "core/base/Json.h"
#include "core/limits/LimitText.h"
#include "core/profile/file/ProfileFormat.h"
#include "core/profile/file/ProfileText.h"
#include "core/retry/Presets.h"
#include "tests/support/Test.h"

#include <QFile>

namespace ratescope::test {

class ProfileVersionTest : public QObject {
    Q_OBJECT

    static std::string sample(int version)
    {
        QFile file(QString(SOURCE_DIR "/tests/samples/formats/v%1.ratescope.json").arg(version));
        return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
    }

    /// Single quotes stand for double ones.
    static std::string fileOf(int version, const std::string& members)
    {
        auto text = "{'format':'ratescope-profile','version':" + std::to_string(version) + "," +
                    members + "}";
        std::ranges::replace(text, '\'', '"');
        return text;
    }

    static int versionOf(const std::string& text)
    {
        return Json::parse(text).at("version").get<int>();
    }

private Q_SLOTS:
    void theSampleOfVersion2OpensWhole()
    {
        const auto profile = parseProfile(sample(2));
        QCOMPARE(profile.requests.size(), 3U);
        QCOMPARE(profile.requests[0].share, 3U);
        QVERIFY(profile.requests[1].costs == (Costs{{"points", "{{size}}"}}));
        QCOMPARE(profile.requests[2].authUse, AuthUse::Never);
        QCOMPARE(profile.traffic.calls, 400U);
        QCOMPARE(profile.demo.limit.rule.alignment, Alignment::FirstRequest);
        QCOMPARE(profile.simulation.limit.value_or(Limits()).size(), 2U);
        QVERIFY(parseProfile(formatProfile(profile)) == profile);
    }

    void whatTheSecondReleaseAddedToVersion1Opens()
    {
        const auto profile = parseProfile(
            fileOf(1, "'request':{'url':'http://h/'},'demo':{'hint':'ietf-and-seconds'},"
                      "'simulation':{'reconnect':'4ms'},"
                      "'found':{'limit':'concurrency:limit=3','latency':'20ms'}"));
        QCOMPARE(profile.simulation.reconnect, Duration(4ms));
        QVERIFY(profile.found.latency == Duration(20ms));
    }

    void onlyWhatIsNewNeedsVersion2_data()
    {
        QTest::addColumn<QString>("members");
        QTest::addColumn<int>("version");
        const auto row = [](int version, const char* members) {
            QTest::newRow(members) << members << version;
        };
        row(1, "'requests':[{'url':'http://h/{{id}}?n={{$randomInt}}'}]");
        row(1, "'request':{'url':'demo'},'demo':{'algorithm':'sliding-counter'}");
        row(1, "'simulation':{'limit':'sliding-counter:limit=4,window=2s,hint=ietf'}");
        row(1, "'simulation':{'limit':'fixed-window:limit=4,window=2s,count-refusals'}");
        row(1, "'auth':{'type':'oauth2','scope':'a'},'variables':{'a.b':'line\\nbreak'}");
        row(2, "'requests':[{'name':'a'},{'name':'b'}]");
        row(2, "'request':{'name':'a'}");
        row(2, "'request':{'cost':{'tokens':5}}");
        row(2, "'request':{'url':'http://h/{{id:raw}}'}");
        row(2, "'request':{'headers':{'X':'{{$randomInt 1 6}}'}}");
        row(2, "'request':{'body':{'text':'x','untyped':true}}");
        row(2, "'variables':{'a':'{{dotenv.B}}'}");
        row(2, "'auth':{'client-auth':'basic-unencoded'}");
        row(2, "'traffic':{'rows':'rows.csv'}");
        row(2, "'demo':{'lock-out':'3s'}");
        row(2, "'demo':{'algorithm':'sliding-counter','align':'first'}");
        row(2, "'simulation':{'limit':'100/min'}");
        row(2, "'simulation':{'limit':'concurrency:limit=1;concurrency:limit=2'}");
        row(2, "'simulation':{'limit':'sliding-counter:limit=4,window=2s,align=first'}");
    }

    void onlyWhatIsNewNeedsVersion2()
    {
        QFETCH(QString, members);
        const auto profile = parseProfile(fileOf(2, members.toStdString()));
        QTEST(versionOf(formatProfile(profile)), "version");
        QVERIFY(parseProfile(formatProfile(profile)) == profile);
    }

    void whatVersion1HadStaysVersion1()
    {
        QCOMPARE(versionOf(formatProfileKeepingComments(parseProfile(sample(1)), sample(1))), 1);
        auto profile = demoProfile();
        for (const auto& preset : presets()) {
            profile.policy = preset.policy;
            QCOMPARE(versionOf(formatProfile(profile)), preset.name == "known" ? 2 : 1);
        }
    }

    void aFoundLimitOfVersion1NeedsVersion2OnlyOnceItsRequestChanges()
    {
        const auto text =
            fileOf(1, "'request':{'url':'http://h/a'},'found':{'limit':'concurrency:limit=3'}");
        auto profile = parseProfile(text);
        profile.policy.attempts = 9;
        QCOMPARE(versionOf(formatProfileKeepingComments(profile, text)), 1);
        QVERIFY(parseProfile(formatProfileKeepingComments(profile, text)) == profile);
        profile.requests.front().url = "http://h/b";
        QCOMPARE(versionOf(formatProfileKeepingComments(profile, text)), 2);
    }

    void inVersion1ASlidingCounterIsOnTheClock()
    {
        const auto alignment = [](int version, const std::string& algorithm) {
            const auto members = "'demo':{'align':'first','algorithm':'" + algorithm + "'}";
            return parseProfile(fileOf(version, members)).demo.limit.rule.alignment;
        };
        QCOMPARE(alignment(1, "sliding-counter"), Alignment::Clock);
        QCOMPARE(alignment(1, "fixed-window"), Alignment::FirstRequest);
        QCOMPARE(alignment(2, "sliding-counter"), Alignment::FirstRequest);
    }

    void sharesMayBeFractionsAndTheDefaultIsOneRound()
    {
        for (const std::string shares : {"3},{'name':'b'", "0.75},{'name':'b','share':0.25",
                                         "'75 %'},{'name':'b','share':'25%'"})
            QCOMPARE(parseProfile(fileOf(2, "'requests':[{'name':'A','share':" + shares + "}]"))
                         .traffic.calls,
                     4U);
    }

    void mistakesInRequestsAreNamed()
    {
        const auto error = [](const std::string& members) {
            return inputErrorOf([&] { parseProfile(fileOf(2, members)); });
        };
        VERIFY_CONTAINS(error("'requests':[]"), "holds 1 to 2000");
        VERIFY_CONTAINS(error("'requests':[{'name':'a'},{}]"), "request 2: needs a name");
        VERIFY_CONTAINS(error("'requests':[{'name':'a'},{'name':'A'}]"), "named a too");
        VERIFY_CONTAINS(error("'requests':[{'share':-1}]"), "requests[0].share");
        VERIFY_CONTAINS(error("'requests':[{'share':0}]"), "shares must add up");
        VERIFY_CONTAINS(error("'request':{},'requests':[{}]"), "not both");
        VERIFY_CONTAINS(error("'request':{'cost':{'a':1,'b':1,'c':1,'d':1}}"), "up to 3 units");
    }
};

RATESCOPE_TEST(ProfileVersionTest)

} // namespace ratescope::test

#include "ProfileVersionTest.moc"
