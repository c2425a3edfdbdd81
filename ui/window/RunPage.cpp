#include "ui/window/RunPage.h"

#include "ui/editors/DemoPanel.h"
#include "ui/editors/PolicyPanel.h"
#include "ui/editors/SettingsForm.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"
#include "ui/window/CaptionCard.h"
#include "ui/window/RunView.h"

#include <QApplication>
#include <QLabel>
#include <QSplitter>
#include <QTabWidget>
#include <QVBoxLayout>

namespace ratescope {
namespace {

constexpr int sidebarWidth = 310;
constexpr int presentingSidebarWidth = 400;

/// Simulations of any API take their faults from the demo's settings.
bool usesDemoSettings(const Profile& profile)
{
    return std::ranges::any_of(profile.requests, isDemoTarget, &Request::url) ||
           profile.simulation.on || profile.demo != Profile().demo;
}

QWidget* makeTrafficPanel(ProfileDocument& document)
{
    auto* traffic = new ScrollingPanel;
    traffic->add(new SettingsForm(document, "traffic"));
    auto* shape =
        traffic->addSection("Duration and ramp",
                            SettingsForm::maker(document, "traffic", SettingsForm::Part::Advanced));
    auto* checks = traffic->addSection("Checks", SettingsForm::maker(document, "checks"));
    QObject::connect(&document, &ProfileDocument::loaded, traffic, [&document, shape, checks] {
        const auto& profile = document.profile();
        shape->setOpen(profile.traffic.duration || profile.traffic.rampTo);
        checks->setOpen(profile.checks != Checks());
    });
    return traffic;
}

} // namespace

RunPage::RunPage(ProfileDocument& document, const RunModel& run, RunView& view)
    : view_(view), traffic_(makeTrafficPanel(document)), demo_(new DemoPanel(document)),
      policy_(new PolicyPanel(document)), caption_(new CaptionCard(document, run)),
      editorTabs_(new QTabWidget)
{
    auto* results = new QWidget;
    chartColumn_ = new QVBoxLayout(results);
    chartColumn_->setContentsMargins({});
    chartColumn_->addWidget(caption_);
    chartColumn_->addWidget(view.makePlace(RunView::Extent::ChartsAndAttempts), 1);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(splitter("runPage", Qt::Horizontal, makeSidebar(document), results,
                               {sidebarWidth, 870}, 1));
}

QWidget* RunPage::makeSidebar(ProfileDocument& document)
{
    editorTabs_->setObjectName("editorTabs");
    editorTabs_->addTab(traffic_, "Traffic");
    editorTabs_->addTab(demo_, "Demo API");
    connect(&document, &ProfileDocument::changed, this, [this, &document] {
        editorTabs_->setTabVisible(editorTabs_->indexOf(demo_),
                                   usesDemoSettings(document.profile()));
    });
    auto* policyTab = new QTabWidget;
    policyTab->addTab(policy_, "Policy");
    return splitter("runEditors", Qt::Vertical, editorTabs_, policyTab, {235, 390});
}

void RunPage::addAboveCharts(QWidget* widget)
{
    chartColumn_->insertWidget(0, widget);
}

void RunPage::setPresenting(bool presenting)
{
    constexpr double largeType = 1.5;
    editorTabs_->setVisible(!presenting);
    view_.setPresenting(presenting);
    // Taking the sheet away would not bring the usual size back to every widget.
    const double points = QApplication::font().pointSizeF() * (presenting ? largeType : 1);
    setStyleSheet(QString("* { font-size: %1pt; } QLabel[role=\"figure\"] { font-size: %2pt; }")
                      .arg(points)
                      .arg(points * (presenting ? 1.2 : figureScale)));
    // The window restores the sizes afterwards.
    if (presenting)
        findChild<QSplitter*>("runPage")->setSizes(
            {presentingSidebarWidth, width() - presentingSidebarWidth});
}

} // namespace ratescope
