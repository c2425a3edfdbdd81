#include "ui/client/WatchStage.h"

#include "ui/theme/Controls.h"
#include "ui/theme/Theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace ratescope {

WatchStage::WatchStage(RunModel& run, QWidget* results, const std::function<void()>& watch)
    : address_(plainLabel({}, TextRole::Heading)), way_(paragraph({}, TextRole::Muted))
{
    auto* guide = new EmptyState(Icon::Client);
    guide->say("See how your own program retries",
               "RateScope gives you a local address to use as your program's base URL, and charts "
               "each request that comes to it. Start the program yourself, or give its command.",
               {{"Start watching", watch}});
    addWidget(guide);

    address_->setObjectName("watchAddress");
    address_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    way_->setObjectName("watchWay");
    auto* line = new QWidget;
    auto* row = new QHBoxLayout(line);
    row->setContentsMargins({});
    row->addWidget(plainLabel("Base URL"));
    row->addWidget(address_);
    row->addWidget(iconButton(Icon::Copy, {"Copy the base URL", [this] {
                                               QGuiApplication::clipboard()->setText(
                                                   address_->text());
                                           }}));
    row->addWidget(way_, 1);
    addressCard_ = card({line}, gap / 2);
    addressCard_->hide();

    auto* watched = new QWidget;
    auto* column = new QVBoxLayout(watched);
    column->setContentsMargins({});
    column->addWidget(addressCard_);
    column->addWidget(results, 1);
    addWidget(watched);

    const auto followRun = [this, &run, guide, watched] {
        setCurrentWidget(run.store().info().kind == RunKind::Watched ? watched : guide);
    };
    connect(&run, &RunModel::replaced, this, followRun);
    followRun();
}

void WatchStage::showAddress(const QString& url, const QString& way)
{
    address_->setText(url);
    way_->setText(way);
    addressCard_->setVisible(!url.isEmpty());
}

} // namespace ratescope
