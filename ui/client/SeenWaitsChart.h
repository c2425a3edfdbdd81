#pragma once

#include "core/audit/Waits.h"

#include <QWidget>

namespace ratescope {

/// A column for each retry of an audited client: a dot for the wait in each run, over a bar for
/// the typical one.
class SeenWaitsChart final : public QWidget {
public:
    SeenWaitsChart();

    /// `typical` is empty until the audit has ended.
    void showWaits(Waits waits, std::vector<Duration> typical);
    QSize minimumSizeHint() const override { return {1, fontMetrics().height() * 8}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Waits waits_;
    std::vector<Duration> typical_;
};

} // namespace ratescope
