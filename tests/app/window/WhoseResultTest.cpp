#include "core/limits/LimitText.h"
#include "core/profile/file/ProfileFormat.h"
#include "core/provenance/Provenance.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/sim/PlanPage.h"

#include <QAction>
#include <QFileDialog>
#include <QLineEdit>

namespace ratescope::test {

/// A result goes by the name of the request that it came from.
class WhoseResultTest : public QObject {
    Q_OBJECT

    static constexpr int patienceMs = 90'000;

    static void openSaved(WindowDriver& window, const QString& name, const Profile& profile)
    {
        window.bench.open(putFile(window.folder.filePath(name + ".ratescope.json"),
                                  QByteArray::fromStdString(formatProfile(profile))));
    }

    static QString nameOfferedForReport(WindowDriver& window)
    {
        QString name;
        window.whenDialogOpens([&](QWidget& opened) {
            auto& dialog = static_cast<QFileDialog&>(opened);
            name = QFileInfo(dialog.selectedFiles().value(0)).fileName();
            static_cast<QDialog&>(dialog).reject();
        });
        window.command("export html");
        return name;
    }

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void aFinishedRunLeavesWithItsProfile()
    {
        const ScriptedServer server(QByteArrayList{response(200)});
        WindowDriver window;
        openSaved(window, "first", {.requests = {{.url = server.url().toStdString()}}});
        QVERIFY(window.runToEnd());
        window.command("explainRun");
        QVERIFY(window.find("probePanel").isVisible());
        QVERIFY(!window.find("resultSource").isVisible());
        QCOMPARE(nameOfferedForReport(window), "first.html");

        openSaved(window, "second", {.requests = {{.url = "https://b.example.invalid/"}}});
        QVERIFY(window.rows().empty());
        QVERIFY(!window.find("probePanel").isVisible());
        QVERIFY(!window.find<QAction>("export html").isEnabled());
    }

    void aRunUnderWayKeepsItsOwnName()
    {
        const ScriptedServer server(QByteArrayList{response(200)});
        WindowDriver window;
        openSaved(window, "first",
                  {.requests = {{.url = server.url().toStdString()}},
                   .traffic = {.calls = 3000, .rate = Rate{5}}});
        window.click("run button");
        openSaved(window, "second", {.requests = {{.url = "https://b.example.invalid/"}}});
        window.command("stop");
        QVERIFY(window.waitForEnd());
        VERIFY_CONTAINS(window.textOf("resultSource"), "another request: GET http://127.0.0.1:");
        QVERIFY(nameOfferedForReport(window).startsWith("get-http-127-0-0-1-"));
    }

    void aLimitStaysBehindWhenTheUrlIsRetyped()
    {
        WindowDriver window;
        openSaved(window, "a",
                  {.requests = {{.url = "https://a.example.invalid/"}},
                   .found = {.limit = parseLimits("concurrency:limit=3"), .summary = "Three."}});
        const auto& limit = window.find<QLineEdit>("simulation.limit");
        VERIFY_CONTAINS(limit.placeholderText(), "3 requests at once");

        window.type("url", "https://b.example.invalid/");
        VERIFY_CONTAINS(limit.placeholderText(), "not known");
        window.type("url", "https://a.example.invalid/");
        VERIFY_CONTAINS(limit.placeholderText(), "3 requests at once");

        window.type("url", "https://b.example.invalid/");
        window.click("simulate button");
        VERIFY_CONTAINS(window.banner(), "another request, to https://a.example.invalid");
        QVERIFY(window.rows().empty());
    }

    void aLimitStaysBehindWhenAGivenVariableAimsElsewhere()
    {
        Profile profile{.requests = {{.url = "https://{{host}}/"}},
                        .variables = {{"host", "a.example.invalid"}}};
        profile.found = {.limit = parseLimits("concurrency:limit=3"), .summary = "Three."};
        profile.found.measuredOn = provenanceOf(profile);
        WindowDriver window;
        openSaved(window, "a", profile);
        const auto& limit = window.find<QLineEdit>("simulation.limit");
        for (const bool isSame : {false, true}) {
            window.bench.secrets.setGiven(
                {{"host", isSame ? "a.example.invalid" : "b.example.invalid"}});
            VERIFY_CONTAINS(limit.placeholderText(), isSame ? "3 requests at once" : "not known");
        }
    }

    void withNoLimitKnownCompareAndTuneAskForOne()
    {
        WindowDriver window;
        window.type("url", "https://a.example.invalid/");
        window.press(Qt::CTRL | Qt::Key_K);
        VERIFY_CONTAINS(window.textOf("comparisonVerdict"), "No limit is known");

        window.press(Qt::CTRL | Qt::Key_T);
        const auto& plan = window.find<PlanPage>("planPage");
        VERIFY_CONTAINS(window.find("noPlan").accessibleDescription(), "No limit is known");
        QVERIFY(!plan.choice());
        window.click("Go to Limits");
        window.type("New limit", "concurrency:limit=9");
        window.click("Add");
        window.press(Qt::CTRL | Qt::Key_T);
        QTRY_VERIFY_WITH_TIMEOUT(plan.choice(), patienceMs);
    }

    void theConfirmedPolicyIsTheProfiles()
    {
        WindowDriver window;
        window.type("traffic.calls", "14");
        window.type("traffic.rate", "");
        const auto before = window.profile().policy;
        window.press(Qt::CTRL | Qt::Key_T);
        QTRY_VERIFY_WITH_TIMEOUT(window.find<PlanPage>("planPage").choice(), patienceMs);
        window.click("confirmChoice");
        QTRY_VERIFY_WITH_TIMEOUT(!window.rows().empty(), patienceMs);
        QVERIFY(window.profile().policy != before);
        QCOMPARE(window.profile().policy, window.bench.run.store().info().profile.policy);
    }
};

RATESCOPE_TEST(WhoseResultTest)

} // namespace ratescope::test

#include "WhoseResultTest.moc"
