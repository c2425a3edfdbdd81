#pragma once

#include "ui/editors/ProfileDocument.h"
#include "ui/run/RunModel.h"

#include <QWidget>

class QTabWidget;
class QVBoxLayout;

namespace ratescope {

class ChartStack;
class DetailPane;

/// The run on show: whose it is, its figures and charts, and below them its attempts and findings.
/// There is one, and it moves to the page that has a place for it.
class RunView final : public QWidget {
public:
    enum class Extent : std::uint8_t { Charts, ChartsAndAttempts };

    RunView(ProfileDocument& document, RunModel& run);

    /// A place in a page's layout, which this view fills whenever the place is in sight.
    QWidget* makePlace(Extent extent);

    ChartStack& charts() const { return *charts_; }
    DetailPane& detailPane() const { return *detail_; }
    /// Beside the attempt table.
    QTabWidget& tabs() const { return *tabs_; }
    void addBelowCharts(QWidget* widget);
    /// Leaves the attempts out, wherever the view is.
    void setPresenting(bool presenting);

private:
    class Place;
    void showExtent();

    ChartStack* charts_;
    DetailPane* detail_;
    QTabWidget* tabs_;
    QVBoxLayout* chartColumn_;
    QWidget* attempts_;
    Extent extent_ = Extent::ChartsAndAttempts;
    bool presenting_ = false;
};

} // namespace ratescope
