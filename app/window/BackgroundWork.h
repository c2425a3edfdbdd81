#pragma once

#include "app/window/Workbench.h"

#include <QThreadPool>

namespace ratescope {

/// Reads and writes large files while the window goes on. Quitting waits for the work in hand.
class BackgroundWork final : public QObject {
public:
    using Sequel = std::function<void()>;

    explicit BackgroundWork(Workbench& bench) : bench_(bench) {}

    /// Runs `work` on another thread, and what that returns on the window's. An error from either
    /// goes to the banner.
    void start(const std::function<Sequel()>& work)
    {
        pool_.start([this, work] {
            Sequel sequel;
            try {
                sequel = work();
            } catch (const std::runtime_error& error) {
                sequel = [error] { throw std::runtime_error(error); };
            }
            QMetaObject::invokeMethod(this, [this, sequel] { bench_.attempt(sequel); });
        });
    }

private:
    Workbench& bench_;
    QThreadPool pool_;
};

} // namespace ratescope
