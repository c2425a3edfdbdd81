#pragma once

#include <QObject>
#include <QProcessEnvironment>

#include <chrono>
#include <cstdio>
#include <functional>
#include <memory>

// Everything that differs between operating systems, each with a portable fallback.

namespace ratescope {

/// Names the application and tunes Qt. Call it before making the QCoreApplication.
void prepareProcess();
/// Without what prepareProcess() has added, which is not for other programs.
QProcessEnvironment startingEnvironment();

/// A one-shot timer that is never early, and on Linux is exact to microseconds.
class PreciseTimer {
public:
    explicit PreciseTimer(std::function<void()> onTime);
    ~PreciseTimer();

    void startAt(std::chrono::steady_clock::time_point deadline);
    void stop();

private:
    struct Native;
    std::unique_ptr<Native> native_;
};

/// Asks that this thread, and those it starts, run at once when they wake, though for no larger
/// a share of the processor.
void wakePromptly();

/// Raises the limit on open files as far as allowed, and returns it.
std::size_t raiseDescriptorLimit();

/// Turns the first Ctrl-C or termination request into a call on `context`'s thread.
/// A second one ends the process.
void onInterrupt(QObject* context, const std::function<void()>& handler);

bool isTerminal(std::FILE* stream);
bool hasDisplay();

} // namespace ratescope
