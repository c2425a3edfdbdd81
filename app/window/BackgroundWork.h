#pragma once

#include "app/window/Workbench.h"

#include <QThreadPool>

#include <atomic>

namespace ratescope {

/// Reads and writes large files while the window goes on. Quitting waits for the work in hand.
class BackgroundWork final : public QObject {
public:
    using Sequel = std::function<void()>;
    /// Takes the share done, from 0 to 1. Once the work is cancelled, it throws its way out.
    using Report = std::function<void(double done)>;

    explicit BackgroundWork(Workbench& bench) : bench_(bench) {}

    /// Runs `work` on another thread, and what that returns on the window's. An error from either
    /// goes to the banner, and so does the progress of long work, with a button to cancel it.
    void start(const QString& activity, const std::function<Sequel(const Report&)>& work);
    /// Of all the work started so far.
    void cancel() { ++generation_; }

private:
    void run(const QString& activity, const std::function<Sequel(const Report&)>& work,
             int generation);

    Workbench& bench_;
    std::atomic<int> generation_ = 0;
    QThreadPool pool_;
};

} // namespace ratescope
