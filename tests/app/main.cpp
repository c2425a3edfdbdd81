#include "tests/support/Test.h"

#include <QApplication>
#include <QTemporaryDir>

int main(int argc, char** argv)
{
    // Neither the tests nor the programs they start may see the user's settings, keychain or proxy.
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "HOME"})
        qputenv(name, home.path().toLocal8Bit());
    for (const char* name : {"http_proxy", "https_proxy", "all_proxy", "no_proxy"}) {
        qunsetenv(name);
        qunsetenv(QByteArray(name).toUpper());
    }
    qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + home.filePath("no-bus").toLocal8Bit());
    qputenv("QT_QPA_PLATFORM", "offscreen");

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("RateScope");
    QApplication::setApplicationName("RateScope");
    return ratescope::test::runTests(argc, argv);
}
