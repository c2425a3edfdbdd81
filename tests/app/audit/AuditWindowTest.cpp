#include "app/storage/Files.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/WindowDriver.h"
#include "ui/sim/ComparePane.h"

#include <QTextBrowser>

namespace ratescope::test {

/// The Audit tab of the Client page.
class AuditWindowTest : public QObject {
    Q_OBJECT

    static constexpr int auditTimeoutMs = 60'000;

    static QString textIn(WindowDriver& window, const QString& pane)
    {
        return window.find<QTextBrowser>(pane).toPlainText();
    }

private Q_SLOTS:
    void init() { forgetEarlierWindows(); }

    void anAuditedPolicyCanBeSavedAndCompared()
    {
        WindowDriver window;
        window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_J);
        VERIFY_CONTAINS(window.textOf("auditProblem"), "empty");
        QVERIFY(!window.findInSight("watch button"));

        window.type("auditCommand", "curl -s --retry 1 -d a=1 {url}");
        window.click("audit button");
        QTRY_COMPARE_WITH_TIMEOUT(window.textOf("auditHeadline"), "It has 1 fault that does harm.",
                                  auditTimeoutMs);
        VERIFY_CONTAINS(textIn(window, "auditFaults"), "After 500 it sent the POST 2 times");
        VERIFY_CONTAINS(textIn(window, "auditHabits"), "up to 2 attempts for one POST");
        QCOMPARE(window.textOf("attempts after 503"), "2");
        QCOMPARE(window.textOf("attempts after A lost response"), "1");

        const auto path = window.folder.filePath("ours.ratescope.json");
        window.typeInDialog(path);
        window.click("Save as a profile…");
        const auto policy = readProfile(path).policy;
        QCOMPARE(policy.attempts, 2U);

        window.click("Compare with other policies");
        const auto* pane = window.bench.window.findChild<ComparePane*>();
        QVERIFY(pane->isVisible());
        QCOMPARE(std::ranges::count(pane->chosen(), policy, &ComparePane::Contender::policy), 1);

        window.reveal("watchCommand");
        QTRY_VERIFY(window.findInSight("watch button"));
    }

    void stoppingEndsTheProgramAndAnotherAuditCanFollow()
    {
        WindowDriver window;
        const auto id = window.folder.filePath("id");
        window.type("auditCommand", "sh -c 'echo $$ > " + id + "; exec sleep 100'");
        QTest::keyClick(&window.find("auditCommand"), Qt::Key_Return);
        QTRY_VERIFY(contentsOf(id).endsWith('\n'));
        window.click("audit button");
        QVERIFY(window.findInSight("Start the audit"));

        window.type("auditCommand", "echo '<b>wrong address</b>'");
        window.click("Start the audit");
        QTRY_VERIFY(window.textOf("auditHeadline").startsWith("No request came"));
        VERIFY_CONTAINS(textIn(window, "auditFaults"), "<b>wrong address</b>");
        QVERIFY(!window.findInSight("Save as a profile…"));
        QTRY_VERIFY(!QFile::exists("/proc/" + contentsOf(id).trimmed()));
    }
};

RATESCOPE_TEST(AuditWindowTest)

} // namespace ratescope::test

#include "AuditWindowTest.moc"
