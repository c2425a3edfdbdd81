#pragma once

#include "ui/charts/Legend.h"
#include "ui/charts/PlotMap.h"
#include "ui/charts/TimeView.h"
#include "ui/run/RunModel.h"

#include <QChartView>
#include <QPointer>

class QValueAxis;

namespace ratescope {

/// What the charts share: the time axis, title and legend, markers, the cursor, and zooming.
/// Qt Charts draws the axes and lines; dense marks are painted straight from the run's store.
class TimeChart : public QChartView {
    Q_OBJECT

public:
    TimeChart(QString title, RunModel& model, TimeView& view);

    /// Of charts that stand together, only the first labels the markers and the last the time axis.
    void setLabels(bool markers, bool timeAxis);
    /// The two then reach equally high on their value axes.
    void shareScaleWith(TimeChart& other);
    /// Brings the axes up to date, at once. Changes to the model and the view do so by themselves.
    void refresh();

    /// The previous run, which is drawn behind this one, unless it is hidden.
    const RunStore* ghost() const;
    const PlotMap& plotMap() const { return map_; }
    /// How many marks or bars the last repaint drew.
    int marksDrawn() const { return marksDrawn_; }

    struct PlacedEntry : LegendEntry {
        QRectF area;
    };
    /// The entries that fit beside the title. A click on one hides or shows its series.
    std::vector<PlacedEntry> placedLegend() const;

protected:
    struct Hit {
        QString text;
        std::optional<Row> row;
    };

    /// Sets the value axis for the visible time.
    virtual void fitValues() = 0;
    /// Returns how many it drew.
    virtual int paintMarks(QPainter& painter) const = 0;
    virtual std::vector<LegendEntry> legend() const = 0;
    virtual std::optional<Hit> hitAt(QPointF position) const = 0;
    virtual std::optional<QPointF> positionOf(const Attempt& attempt) const = 0;
    virtual QString emptyText() const = 0;

    const RunStore& store() const { return model_.store(); }
    const RunModel& model() const { return model_; }
    /// That of the run and its ghost together, in the visible time.
    Extent visibleExtent() const;
    bool shows(const Look& look) const { return view_.shows(qt(look.label)); }
    /// The legend's entry for the ghost, if there is one.
    void addGhostEntry(std::vector<LegendEntry>& entries, Glyph glyph) const;
    TimeView& view() const { return view_; }
    QValueAxis& valueAxis() const { return *valueAxis_; }
    /// The height that the title and the time axis take.
    double heightAroundPlot() const;
    /// The font to paint with.
    QFont textFont() const;
    /// The font of the axes' labels.
    QFont labelFont() const;
    void scheduleRefresh();
    /// The top of the value axis, given the one that this chart needs by itself.
    double sharedTop(double needed);
    /// Those that share its scale. One that has been deleted is null.
    const std::vector<QPointer<TimeChart>>& peers() const { return peers_; }
    /// `bottom` may exceed `top`. Labels show values times `labelScale`, followed by `unit`.
    void setValues(double bottom, double top, const QString& unit, double smallestStep,
                   double labelScale = 1);
    /// Sizes are given for the usual font, and grow with a larger one.
    double zoomed(double pixels) const;
    /// The nearest of the marks that `forEach` offers around `position`, explained.
    std::optional<Hit>
    nearestMark(QPointF position,
                const std::function<void(const QRectF&, const std::function<void(Row, QPointF)>&)>&
                    forEach) const;

    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    bool viewportEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void styleAxis(QValueAxis& axis) const;
    QString heading() const;
    QFont headingFont() const;
    void paintHeading(QPainter& painter) const;
    /// The series whose entry is at that place.
    std::optional<QString> seriesAt(QPointF position) const;
    bool showsAllOf(const std::vector<LegendEntry>& entries) const;
    void paintEvents(QPainter& painter) const;
    void paintPointers(QPainter& painter) const;
    std::optional<Hit> explain(QPointF position) const;

    QString title_;
    RunModel& model_;
    TimeView& view_;
    QValueAxis* timeAxis_;
    QValueAxis* valueAxis_;
    std::vector<QPointer<TimeChart>> peers_;
    double neededTop_ = 0;
    PlotMap map_;
    int marksDrawn_ = 0;
    bool labelsMarkers_ = true;
    bool refreshDue_ = false;
    /// Where the mouse was when it last moved the view, while its button is down.
    std::optional<QPointF> grip_;
    bool dragged_ = false;
};

} // namespace ratescope
