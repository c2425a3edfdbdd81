#include "tests/support/world/Program.h"
#include "tests/support/world/ScriptedServer.h"
#include "tests/support/world/WindowDriver.h"

#include <QDir>
#include <QStatusBar>

namespace ratescope::test {

/// Against gnome-keyring on a private bus. A process joins one bus for life, so this class must
/// run on its own, as CTest runs it.
class KeychainTest : public QObject {
    Q_OBJECT

    QProcess bus_;
    QProcess keyring_;

private Q_SLOTS:
    void initTestCase()
    {
        // With no service folders, so that the bus starts nothing behind the test's back.
        const auto address = qEnvironmentVariable("DBUS_SESSION_BUS_ADDRESS");
        const auto config = putFile(
            QDir::home().filePath("bus.conf"),
            ("<busconfig><type>session</type><listen>" + address +
             "</listen><policy context='default'><allow send_destination='*' "
             "eavesdrop='true'/><allow eavesdrop='true'/><allow own='*'/></policy></busconfig>")
                .toUtf8());
        bus_.start("dbus-daemon", {"--nofork", "--print-address", "--config-file", config});
        QVERIFY2(bus_.waitForReadyRead(), bus_.readAllStandardError());
        keyring_.start("gnome-keyring-daemon",
                       {"--foreground", "--unlock", "--components=secrets"});
        keyring_.write("test password");
        keyring_.closeWriteChannel();
        QTRY_COMPARE_WITH_TIMEOUT(
            runProgram("dbus-send", {"--session", "--print-reply", "--dest=org.freedesktop.secrets",
                                     "/org/freedesktop/secrets", "org.freedesktop.DBus.Peer.Ping"})
                .exitCode,
            0, 30'000);
    }

    void cleanupTestCase()
    {
        for (auto* process : {&keyring_, &bus_}) {
            process->kill();
            process->waitForFinished();
        }
    }

    void aSavedSecretComesBackInTheWindowAndOnTheCommandLine()
    {
        const ScriptedServer server({response(200)});
        const QTemporaryDir folder;
        const auto path = folder.filePath("p.ratescope.json");
        {
            WindowDriver window;
            window.press(QKeySequence::New);
            window.type("url", server.url());
            window.choose("auth.type", "bearer");
            window.type("auth.token", "hunter2hunter2");
            window.typeInDialog(path);
            window.press(QKeySequence::Save);
            QTRY_COMPARE_WITH_TIMEOUT(window.bench.window.statusBar()->currentMessage(),
                                      "Kept in the system keychain: API_TOKEN", 30'000);
        }
        QVERIFY(!contentsOf(path).contains("hunter2"));

        WindowDriver window;
        window.bench.open(path);
        QVERIFY(window.runToEnd());
        QCOMPARE(runRateScope({"run", path}).exitCode, 0);
        QCOMPARE(server.requests().size(), 2);
        for (const auto& request : server.requests())
            QCOMPARE(request.headers.value("authorization"), "Bearer hunter2hunter2");

        // Another file that names the same variable gets nothing.
        QCOMPARE(runRateScope(
                     {"run", putFile(folder.filePath("other.ratescope.json"), contentsOf(path))})
                     .exitCode,
                 2);
    }
};

RATESCOPE_TEST(KeychainTest)

} // namespace ratescope::test

#include "KeychainTest.moc"
