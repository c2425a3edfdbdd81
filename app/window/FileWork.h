#pragma once

#include "app/platform/Background.h"
#include "ui/window/MainWindow.h"

namespace ratescope {

/// Reads and writes large files while the window goes on. Quitting waits for the work in hand.
class FileWork final : public QObject {
    Q_OBJECT

public:
    /// Takes the share done, from 0 to 1. Once the work is cancelled, it throws its way out.
    using Report = std::function<void(double done)>;

    explicit FileWork(MainWindow& window) : window_(window) {}
    ~FileWork() override;

    /// Runs `work` on another thread, and what that returns on the window's. An error from either
    /// goes to the banner, and so does the progress of long work, with a button to cancel it.
    void start(const QString& activity,
               const std::function<Background::Sequel(const Report&)>& work);
    /// Of all the work started so far.
    void cancel();

Q_SIGNALS:
    /// Some work failed, or the user cancelled it.
    void brokenOff();

private:
    void hideProgress(const QString& activity);
    void showProgress(const QString& activity, double done);

    MainWindow& window_;
};

} // namespace ratescope
