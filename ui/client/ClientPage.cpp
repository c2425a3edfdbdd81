#include "ui/client/ClientPage.h"

#include "ui/theme/Controls.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>
#include <QVBoxLayout>

namespace ratescope {

ClientPage::ClientPage() : panels_(new QTabWidget), stages_(new QStackedWidget)
{
    panels_->setObjectName("clientTabs");
    connect(panels_, &QTabWidget::currentChanged, this, [this](int index) {
        stages_->setCurrentIndex(index);
        Q_EMIT partChosen(panels_->widget(index));
    });
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(splitter("clientPage", Qt::Horizontal, panels_, stages_, {310, 870}, 1));
}

void ClientPage::addPart(const QString& title, QWidget* panel, QWidget* stage)
{
    stages_->addWidget(stage);
    panels_->addTab(panel, title);
}

} // namespace ratescope
