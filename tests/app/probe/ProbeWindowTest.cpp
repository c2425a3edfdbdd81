#include "app/window/RunController.h"
#include "core/limits/LimitText.h"
#include "tests/support/Probing.h"
#include "tests/support/world/Live.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/probe/FittedLane.h"

#include <QMenu>
#include <QToolButton>

namespace ratescope::test {
namespace {

void limitDemoTo(WindowDriver& window, const char* spec)
{
    window.bench.document.edit(
        "demo", [&](Profile& profile) { profile.demo = {.limit = parseLimit(spec)}; });
}

} // namespace

class ProbeWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void findsTheLimitAndKeepsItInTheProfile()
    {
        WindowDriver window;
        limitDemoTo(window, "token-bucket:rate=5/s,capacity=6,hint=ietf");
        window.click("findLimit button");
        QTRY_VERIFY(!window.rows().empty());
        VERIFY_CONTAINS(window.textOf("budget Requests"), "of 2,000");
        QTRY_VERIFY_WITH_TIMEOUT(window.textOf("probeActivity").contains("holding"), 100'000);
        VERIFY_CONTAINS(window.textOf("probeHeadline"), "Token bucket: ");
        window.command("stop");
        QVERIFY(window.waitForEnd());
        QCOMPARE(window.profile().found.limit.value_or(Limits(1)).front().rule.capacity, 6U);
        VERIFY_CONTAINS(window.profile().found.summary, "Tested: ");

        QCOMPARE(window.profile().found.measuredOn.origin, "demo");

        window.click("closeProbePanel");
        QVERIFY(!window.find("probePanel").isVisible());
    }

    void theFittedLaneEndsWhereTheFitDoes()
    {
        auto api = apiWith("token-bucket:rate=6/s,capacity=10");
        const auto result = resultOfStages(api, stagesToFind({{}}, 1), {.horizon = 30s});
        QVERIFY(result.held);
        const auto room = fittedLaneOf(result).value_or(RoomLane()).own;
        const auto fitEnd = result.diagnosis.explained.back().ended;
        const auto holdEnd = result.trace.back().ended;
        QVERIFY(room.at(fitEnd) && !room.at(holdEnd));
        QVERIFY(room.stretches({fitEnd + 1s, holdEnd}, 10ms).empty());
    }

    void stopKeepsThePartialAnswer()
    {
        WindowDriver window;
        limitDemoTo(window, "fixed-window:limit=7,window=5m");
        window.click("findLimit button");
        QTRY_VERIFY_WITH_TIMEOUT(window.rows().size() > 8, 30'000);
        window.command("stop");
        QVERIFY(window.waitForEnd());
        VERIFY_CONTAINS(window.textOf("probeHeadline"), "Inconclusive: refusals began after 7");
        VERIFY_CONTAINS(window.find("candidates").accessibleDescription(), "Fixed window");
        QVERIFY(!window.profile().found.limit);

        window.find<QToolButton>("adoptCandidate").menu()->actions().last()->trigger();
        QCOMPARE(knownLimitsIn(window.profile().found).at(0).limit.source, LimitSource::Typed);
    }

    void checksTheLimitsThatWereTyped()
    {
        WindowDriver window;
        limitDemoTo(window, "fixed-window:limit=12,window=1s");
        window.click("checkLimits button");
        QTRY_VERIFY(window.banner().contains("no typed limit"));
        window.bench.document.edit("limit", [](Profile& profile) {
            profile.found.limit = parseLimits("6/s,source=typed");
        });
        window.click("checkLimits button");
        QTRY_VERIFY(window.find("Start").isVisible());
        window.click("Start");
        QVERIFY(window.waitForEnd());
        QTRY_VERIFY(window.textOf("probeHeadline").contains("doubled"));
    }

    void sendsNothingUntilTheBudgetsHaveBeenSeen()
    {
        const ScriptedServer server(QByteArrayList{response(200)});
        WindowDriver window;
        window.type("url", server.url());
        window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F);
        QTRY_VERIFY(window.find("Start").isVisible());
        QVERIFY(!window.bench.runs.isRunning());

        window.type("probe.max-requests", "12");
        window.click("Start");
        QTRY_VERIFY_WITH_TIMEOUT(window.textOf("probeHeadline").contains("No limit found"), 30'000);
        QVERIFY(server.requests().size() > 6 && server.requests().size() <= 12);
    }

    void asksOnceAboutAnotherHost()
    {
        WindowDriver window;
        window.bench.runs.makeTransport =
            fakeTransport([](const WireRequest&) { return WireResult{.status = 401}; });
        window.type("url", "https://api.example.invalid/items");
        window.click("findLimit button");
        QTRY_VERIFY(window.find("Start").isVisible());
        QVERIFY(!window.find("Start").isEnabled());
        window.click("findLimit button");
        QCOMPARE(window.bench.run.state(), RunState::Empty);

        window.click("consent");
        window.click("Start");
        QVERIFY(window.waitForEnd());
        VERIFY_CONTAINS(window.textOf("probeDetails"), "401");
        window.click("findLimit button");
        QTRY_VERIFY(window.find("Start").isVisible());
        QVERIFY(window.find("Start").isEnabled());
    }

    void explainsARunWithoutSending()
    {
        const ScriptedServer server({response(200), response(200), response(200), response(429)});
        WindowDriver window;
        window.type("url", server.url());
        window.bench.document.edit("traffic", [](Profile& profile) {
            profile.traffic = {.calls = 6};
            profile.policy.attempts = 1;
        });
        QVERIFY(window.runToEnd());
        window.command("explainRun");
        QTRY_VERIFY_WITH_TIMEOUT(window.textOf("probeHeadline").contains("after 3 requests"),
                                 30'000);
        QCOMPARE(server.requests().size(), 6);
    }
};

RATESCOPE_TEST(ProbeWindowTest)

} // namespace ratescope::test

#include "ProbeWindowTest.moc"
