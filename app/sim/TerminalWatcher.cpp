#include "app/sim/TerminalWatcher.h"

#include "app/platform/Platform.h"

#include <QCoreApplication>

#include <fmt/format.h>

#include <utility>

namespace ratescope {

TerminalWatcher::TerminalWatcher(bool quiet) : quiet_(quiet || !isTerminal(stderr))
{
    onInterrupt(&context_, [this] { interrupted_ = true; });
    sinceLook_.start();
}

bool TerminalWatcher::operator()(double done)
{
    constexpr int lookEveryMs = 100;
    if (sinceLook_.elapsed() >= lookEveryMs) {
        sinceLook_.restart();
        QCoreApplication::processEvents();
        shown_ = !quiet_;
        if (shown_)
            fmt::print(stderr, "\r\033[K{}: {:.0f}%", caption_, done * 100);
    }
    return !interrupted_;
}

void TerminalWatcher::clear()
{
    if (std::exchange(shown_, false))
        fmt::print(stderr, "\r\033[K");
}

} // namespace ratescope
