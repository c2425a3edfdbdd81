#pragma once

#include "core/tune/Tune.h"

#include <QChartView>

class QCategoryAxis;
class QValueAxis;

namespace ratescope {

/// Finish time against refusals, a mark for each policy tried.
class TradeOffPlot final : public QChartView {
    Q_OBJECT

public:
    TradeOffPlot();

    void setTuning(const Tuning& tuning);
    /// Rings a trial, and draws its ranges as a cross.
    void setSelected(std::size_t trial);
    QPointF positionOf(std::size_t trial) const;

Q_SIGNALS:
    void picked(int trial);

protected:
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void mousePressEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void applyTheme();
    QPointF place(double seconds, double refusals) const;
    std::optional<std::size_t> trialAt(QPointF position) const;
    void paintLegend(QPainter& painter) const;

    Tuning tuning_;
    std::size_t selected_ = 0;
    /// Seconds in one unit of the time axis.
    double timeUnit_ = 1;
    QValueAxis* timeAxis_;
    QCategoryAxis* refusalAxis_;
};

} // namespace ratescope
