#pragma once

#include "ui/charts/TimeView.h"
#include "ui/run/RunModel.h"

#include <QFrame>

class QToolButton;

namespace ratescope {

class TimeChart;

/// The three charts on one time axis.
class ChartStack final : public QFrame {
    Q_OBJECT

public:
    explicit ChartStack(RunModel& model);

    TimeView& view() { return view_; }
    TimeChart& attempts() const { return *charts_[0]; }
    TimeChart& statuses() const { return *charts_[1]; }
    TimeChart& waits() const { return *charts_[2]; }

Q_SIGNALS:
    /// `charts` is one chart or this whole stack.
    void imageSaveRequested(QWidget* charts);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void followRun();
    void showMenu(TimeChart& chart, QPoint position);

    RunModel& model_;
    TimeView view_;
    std::array<TimeChart*, 3> charts_;
    QToolButton* follow_;
};

} // namespace ratescope
