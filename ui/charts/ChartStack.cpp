#include "ui/charts/ChartStack.h"

#include "ui/charts/AttemptsChart.h"
#include "ui/charts/ChartImage.h"
#include "ui/charts/RoomChart.h"
#include "ui/charts/StatusChart.h"
#include "ui/charts/WaitsChart.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QToolButton>
#include <QVBoxLayout>

namespace ratescope {

ChartStack::ChartStack(RunModel& model)
    : model_(model),
      room_(new RoomChart(model, view_)), charts_{new AttemptsChart(model, view_),
                                                  new StatusChart(model, view_), room_,
                                                  new WaitsChart(model, view_)},
      follow_(new QToolButton(this))
{
    setAccessibleName("Attempts, status codes, room left and back-off waits");
    setProperty("card", true);
    model_.keepPreviousRun();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 3, 2, 2);
    layout->setSpacing(0);
    constexpr std::array heights{16, 10, 0, 12};
    for (std::size_t index = 0; index < charts_.size(); ++index) {
        auto* chart = charts_[index];
        chart->setLabels(index == 0, index + 1 == charts_.size());
        chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        chart->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(chart, &QWidget::customContextMenuRequested, this,
                [this, chart](QPoint position) { showMenu(*chart, chart->mapToGlobal(position)); });
        layout->addWidget(chart, heights[index]);
    }

    arrange();

    follow_->setObjectName("follow");
    follow_->setText("Whole run");
    follow_->setToolTip("Show the whole run and follow it (Home, or double-click a chart)");
    follow_->hide();
    follow_->raise();
    connect(follow_, &QToolButton::clicked, &view_, &TimeView::follow);
    connect(&view_, &TimeView::rangeChanged, this,
            [this] { follow_->setVisible(!view_.isFollowing()); });

    connect(&model_, &RunModel::replaced, this, [this] {
        if (model_.state() != RunState::Replaying)
            view_.follow();
    });
    connect(&view_, &TimeView::seriesToggled, this, &ChartStack::followRun);
    connect(&model_, &RunModel::grew, this, &ChartStack::followRun);
    connect(&model_, &RunModel::stateChanged, this, &ChartStack::followRun);
    connect(&model_, &RunModel::selectionChanged, this, [this] {
        if (const auto row = model_.selection())
            view_.reveal(model_.store().rows()[*row].sent);
    });
}

void ChartStack::followRun()
{
    auto end = model_.wholeRun()->now();
    if (const auto* ghost = attempts().ghost())
        end = std::max(end, ghost->now());
    view_.setRunLength(end.time_since_epoch(), model_.state() < RunState::Finished);
    // A run that has only just begun keeps the last one's layout, which it will most likely need.
    if (!model_.isUnderWay() || !model_.store().rows().empty())
        arrange();
}

void ChartStack::showWaits(bool shown)
{
    waits().setVisible(shown);
    arrange();
}

void ChartStack::setExtraLane(std::optional<RoomLane> lane)
{
    room_->setExtraLane(std::move(lane));
    arrange();
}

void ChartStack::arrange()
{
    const auto lanes = static_cast<int>(room_->lanes().size());
    const bool endsWithWaits = !waits().isHidden();
    statuses().setLabels(false, !endsWithWaits && lanes == 0);
    room_->setLabels(false, !endsWithWaits);
    room_->setVisible(lanes > 0);
    if (lanes == 0)
        return view_.setLabelWidth(0);
    const auto [lowest, highest] = room_->heightRange();
    room_->setMinimumHeight(lowest);
    room_->setMaximumHeight(highest);
    // In the units of the other charts' heights.
    const int aroundLanes = endsWithWaits ? 5 : 9;
    static_cast<QVBoxLayout*>(layout())->setStretchFactor(room_, aroundLanes + 2 * lanes);
}

void ChartStack::changeEvent(QEvent* event)
{
    QFrame::changeEvent(event);
    // The charts get a new font after their parent does.
    if (event->type() == QEvent::FontChange)
        QMetaObject::invokeMethod(this, &ChartStack::arrange, Qt::QueuedConnection);
}

void ChartStack::resizeEvent(QResizeEvent* /*event*/)
{
    follow_->adjustSize();
    follow_->move(width() - follow_->width() - 6, 4);
}

void ChartStack::showMenu(TimeChart& chart, QPoint position)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [name, charts] :
         {std::pair<QString, QWidget*>("this chart", &chart), {"all charts", this}}) {
        menu->addAction("Copy " + name, [charts = charts] {
            QApplication::clipboard()->setImage(chartImage(*charts));
        });
        menu->addAction("Save " + name + " as PNG or SVG…",
                        [this, charts = charts] { Q_EMIT imageSaveRequested(charts); });
        menu->addSeparator();
    }
    menu->addAction("Show the whole run", &view_, &TimeView::follow)
        ->setEnabled(!view_.isFollowing());
    menu->popup(position);
}

} // namespace ratescope
