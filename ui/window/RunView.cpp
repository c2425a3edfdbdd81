#include "ui/window/RunView.h"

#include "ui/charts/ChartStack.h"
#include "ui/run/AttemptTable.h"
#include "ui/run/DetailPane.h"
#include "ui/run/FindingsPane.h"
#include "ui/run/LogPane.h"
#include "ui/run/SourceLine.h"
#include "ui/run/SummaryStrip.h"
#include "ui/theme/Controls.h"

#include <QLabel>
#include <QSplitter>
#include <QTabWidget>
#include <QVBoxLayout>

namespace ratescope {

class RunView::Place final : public QWidget {
public:
    Place(RunView& view, Extent extent) : view_(view), extent_(extent)
    {
        (new QVBoxLayout(this))->setContentsMargins({});
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
        if (!view_.parent())
            take();
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { take(); }

private:
    void take()
    {
        view_.extent_ = extent_;
        view_.showExtent();
        if (view_.parent() != this)
            layout()->addWidget(&view_);
    }

    RunView& view_;
    Extent extent_;
};

RunView::RunView(ProfileDocument& document, RunModel& run)
    : charts_(new ChartStack(run)), detail_(new DetailPane(run)), tabs_(new QTabWidget)
{
    auto* top = new QWidget;
    chartColumn_ = new QVBoxLayout(top);
    chartColumn_->setContentsMargins({});
    chartColumn_->addWidget(makeSourceLine(document, run));
    chartColumn_->addWidget(new SummaryStrip(run));
    chartColumn_->addWidget(charts_, 1);

    auto* findings = new FindingsPane(run);
    tabs_->setObjectName("resultTabs");
    tabs_->addTab(detail_, "Selected attempt");
    tabs_->addTab(findings, "Findings");
    tabs_->addTab(new LogPane(run), "Log");
    connect(&run, &RunModel::selectionChanged, this, [this, &run] {
        if (run.selection())
            tabs_->setCurrentWidget(detail_);
    });
    connect(&run, &RunModel::stateChanged, this, [this, &run, findings] {
        if (run.state() == RunState::Finished && !run.selection() &&
            tabs_->currentWidget() == detail_)
            tabs_->setCurrentWidget(findings);
    });
    attempts_ = splitter("attempts", Qt::Horizontal, new AttemptTable(run), tabs_, {480, 400});

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(splitter("charts", Qt::Vertical, top, attempts_, {465, 160}));
}

QWidget* RunView::makePlace(Extent extent)
{
    return new Place(*this, extent);
}

void RunView::addBelowCharts(QWidget* widget)
{
    chartColumn_->addWidget(widget);
}

void RunView::setPresenting(bool presenting)
{
    presenting_ = presenting;
    showExtent();
}

void RunView::showExtent()
{
    attempts_->setVisible(extent_ == Extent::ChartsAndAttempts && !presenting_);
}

} // namespace ratescope
