#include "core/limits/LimitText.h"
#include "core/profile/file/ProfileFormat.h"
#include "core/provenance/Provenance.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/sim/PlanPage.h"

namespace ratescope::test {

class LimitsPageTest : public QObject {
    Q_OBJECT

    /// What each card says, as a screen reader would.
    static QStringList cardsIn(WindowDriver& window)
    {
        window.reveal("New limit");
        QStringList cards;
        while (const auto* card = window.findInSight(QString("limit %1").arg(cards.size() + 1)))
            cards.push_back(card->accessibleName() + ". " + card->accessibleDescription());
        return cards;
    }

    static Profile probedProfile()
    {
        Profile profile{.requests = {{.url = "https://a.example.invalid/items"}}};
        profile.found = {
            .limit = parseLimits("token-bucket:rate=20/s,capacity=11,source=measured,tested=65s"),
            .tightest = parseLimits("token-bucket:rate=19/s,capacity=11"),
            .loosest = parseLimits("token-bucket:rate=21/s,capacity=11"),
            .summary = "Token bucket.",
            .measuredOn = provenanceOf(profile)};
        return profile;
    }

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void aLimitIsTypedEditedRemovedAndRestored()
    {
        WindowDriver window;
        window.type("url", "https://a.example.invalid/");
        window.type("New limit", "100/fortnite");
        window.click("Add");
        QVERIFY(window.find("New limit").property("invalid").toBool());
        QVERIFY(!window.profile().found.limit);

        window.type("New limit", "100/min; 1000000/day");
        VERIFY_CONTAINS(window.textOf("New limit meaning"), "100 requests a minute");
        window.press(Qt::Key_Return);
        QCOMPARE(cardsIn(window),
                 QStringList({"100 requests a minute. Typed. Covers every request. Untested.",
                              "1,000,000 requests a day. Typed. Covers every request. Untested."}));

        window.click("Edit limit 1");
        window.type("Text of limit 1", "90/min");
        window.press(Qt::Key_Return);
        window.click("Remove limit 2");
        QCOMPARE(cardsIn(window).join(' ').section('.', 0, 0), "90 requests a minute");
        QCOMPARE(cardsIn(window).size(), 1);
        window.press(QKeySequence::Undo);
        QCOMPARE(cardsIn(window).size(), 2);
        QCOMPARE(parseProfile(formatProfile(window.profile())).found, window.profile().found);

        window.type("url", "https://a.example.invalid/other");
        QCOMPARE(cardsIn(window).size(), 2);
        window.type("url", "https://b.example.invalid/");
        QCOMPARE(cardsIn(window), QStringList());
        VERIFY_CONTAINS(window.textOf("noLimits"), "another request");
    }

    void limitsOfAnotherRequestCanBeTakenOverAsUntested()
    {
        WindowDriver window;
        window.bench.document.load(probedProfile());
        window.type("url", "https://a.example.invalid/items?page=2");
        QCOMPARE(cardsIn(window), QStringList());
        VERIFY_CONTAINS(window.textOf("noLimits"), "20 requests a second");
        window.click("Use them for this request");
        VERIFY_CONTAINS(cardsIn(window).value(0), "19 requests a second. Typed.");
        VERIFY_CONTAINS(cardsIn(window).value(0), "Untested.");
        QVERIFY(!window.findInSight("Use them for this request"));
    }

    void anAdoptedLimitBringsTheCostThatTheResponseStated()
    {
        const ScriptedServer server(
            {response(200,
                      {"x-ratelimit-limit-tokens: 30000", "x-ratelimit-remaining-tokens: 29400",
                       "x-ratelimit-reset-tokens: 1200ms"},
                      R"({"usage":{"total_tokens":600}})")});
        WindowDriver window;
        window.type("url", server.url());
        window.click("sendOnce button");
        QTRY_VERIFY(window.findInSight("after Request"));
        window.click("after Request");
        window.click("Adopt");
        QCOMPARE(window.profile().requests.front().costs.at("tokens"), "600");
        window.reveal("sendOnce button");
        QCOMPARE(window.textOf("after Request"), "Plan the job");
    }

    void aMeasuredLimitStaysMeasuredUntilItIsChanged()
    {
        WindowDriver window;
        window.bench.document.load(probedProfile());
        const auto measured = cardsIn(window).value(0);
        VERIFY_CONTAINS(measured, "20 requests a second. Measured. In bursts of up to 11.");
        VERIFY_CONTAINS(measured, "Between 19 requests a second and 21 requests a second.");
        VERIFY_CONTAINS(measured, "Tested for 65 s.");

        window.type("New limit", "5000/day");
        window.click("Add");
        window.click("Edit limit 1");
        window.press(Qt::Key_Return);
        QCOMPARE(cardsIn(window).value(0), measured);
        QVERIFY(!window.findInSight("Text of limit 1"));
        QCOMPARE(window.profile().found.summary, "Token bucket.");

        window.click("Edit limit 1");
        window.press(Qt::Key_End);
        QTest::keyClicks(window.bench.window.focusWidget(), ",lock-out=10s");
        window.press(Qt::Key_Return);
        VERIFY_CONTAINS(cardsIn(window).value(0), "Typed.");
        VERIFY_CONTAINS(cardsIn(window).value(0), "Untested.");
        QCOMPARE(window.profile().found.summary, "");
    }

    void typingALimitKeepsWhatAProbeLearnedOfAnAdvertisedOne()
    {
        auto profile = probedProfile();
        profile.found = {.limit = parseLimits("10/2s,source=advertised,tested=5s"),
                         .latency = 12ms,
                         .measuredOn = profile.found.measuredOn};
        WindowDriver window;
        window.bench.document.load(profile);
        window.type("New limit", "5000/day");
        window.click("Add");
        QCOMPARE(cardsIn(window).size(), 2);
        QCOMPARE(window.profile().found.latency, profile.found.latency);
    }

    void advertisedLimitsAreAdoptedForTheRequestThatSawThem()
    {
        const ScriptedServer server(
            {response(200, {"RateLimit-Policy: 60;w=60", "RateLimit-Remaining: 59"})});
        WindowDriver window;
        window.bench.document.load(
            {.requests = {{.name = "search", .url = server.url("/search").toStdString()},
                          {.name = "export", .url = server.url("/export").toStdString()}}});
        for (const auto* name : {"export", "search"}) {
            window.choose("Request on show", name);
            window.click("sendOnce button");
            QTRY_VERIFY(window.textOf("responseSource").endsWith(name));
            window.click("after Request");
            window.click("Adopt");
            QVERIFY(!window.findInSight("Adopt"));
        }
        QCOMPARE(
            cardsIn(window),
            QStringList{"60 requests a minute. Advertised. Covers export and search. Untested."});

        window.click("after Limits");
        QCOMPARE(window.bench.window.currentPage(), PageId::Plan);
        VERIFY_CONTAINS(window.textOf("plannedApi"), "60 requests a minute");
        QTRY_VERIFY2_WITH_TIMEOUT(window.find<PlanPage>("planPage").choice(),
                                  qPrintable(window.find("noPlan").accessibleDescription()),
                                  90'000);
    }
};

RATESCOPE_TEST(LimitsPageTest)

} // namespace ratescope::test

#include "LimitsPageTest.moc"
