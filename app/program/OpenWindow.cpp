#include "app/program/OpenWindow.h"

#include "app/platform/Platform.h"
#include "app/program/Workbench.h"
#include "app/storage/Files.h"
#include "ui/editors/RequestBar.h"

#include <QApplication>
#include <QScreen>

namespace ratescope {
namespace {

bool fitsScreen(const QWidget& window)
{
    // The title bar's height is not known until the window is shown.
    constexpr QSize frame(0, 32);
    const auto room = window.screen()->availableSize() - frame;
    return window.size().boundedTo(room) == window.size();
}

} // namespace

void openWindow(int& argc, char** argv, const std::string& path, Variables variables)
{
    if (!hasDisplay())
        throw SystemError(
            "there is no display for the window. Try `ratescope run demo`, or see --help.");
    const QApplication application(argc, argv);
    QApplication::setDesktopFileName("ratescope");
    Workbench bench;
    if (path.empty())
        bench.profiles.offerLast();
    else
        bench.open(QString::fromStdString(path));
    bench.secrets.setGiven(std::move(variables));
    onInterrupt(&bench, [&bench] {
        bench.runs.stopAndWait();
        bench.window.close();
    });
    bench.window.requestBar().focusUrl();
    fitsScreen(bench.window) ? bench.window.show() : bench.window.showMaximized();
    QApplication::exec();
}

} // namespace ratescope
