#pragma once

#include "ui/run/RunModel.h"

#include <QStackedWidget>

class QLabel;

namespace ratescope {

/// The wide side of the page: how to begin, and then the local address above the watched run.
class WatchStage final : public QStackedWidget {
public:
    /// `results` is the place of the run's view.
    WatchStage(RunModel& run, QWidget* results, const std::function<void()>& watch);

    /// `way` says what becomes of requests. An empty `url` takes the line away.
    void showAddress(const QString& url, const QString& way);

private:
    QWidget* addressCard_;
    QLabel* address_;
    QLabel* way_;
};

} // namespace ratescope
