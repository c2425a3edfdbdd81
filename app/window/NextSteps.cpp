#include "app/window/NextSteps.h"

#include "ui/theme/PlainText.h"

#include <QAction>

namespace ratescope {
namespace {

void offerAfterLimits(MainWindow& window, const Profile& aimed, const RunModel& run)
{
    auto& page = window.page(PageId::Limits);
    if (!aimed.found.limit || run.isUnderWay())
        return page.clearNextStep();
    page.setNextStep(qt(counted(aimed.found.limit->size(), "limit") + " known"),
                     window.linkTo(PageId::Plan, "Plan the job"));
}

void offerAfterRun(MainWindow& window, const Profile& aimed, const RunModel& run)
{
    auto& page = window.page(PageId::Run);
    const auto& summary = run.store().summary();
    if (run.state() != RunState::Finished || run.store().info().kind == RunKind::Probe)
        return page.clearNextStep();
    const bool wasRefused = summary.totals.count(Outcome::Throttled) > 0;
    if (!wasRefused && summary.totals.count(Outcome::Success) == 0)
        page.setNextStep("No attempt succeeded",
                         window.linkTo(PageId::Request, "Check the request"));
    else if (!wasRefused)
        page.setNextStep("Nothing was refused",
                         {"Export a report",
                          [&window] { window.findChild<QAction*>("export html")->trigger(); }});
    else if (aimed.found.limit || aimed.simulation.limit)
        page.setNextStep("Some attempts were refused",
                         window.linkTo(PageId::Plan, "Plan a better policy"));
    else
        page.setNextStep("Some attempts were refused",
                         window.linkTo(PageId::Limits, "Find the limits"));
}

} // namespace

std::unique_ptr<QObject> addNextSteps(MainWindow& window, ProfileDocument& document, RunModel& run)
{
    auto feature = std::make_unique<QObject>();
    const auto offer = [&window, &document, &run] {
        const auto aimed = document.aimedProfile();
        offerAfterLimits(window, aimed, run);
        offerAfterRun(window, aimed, run);
    };
    QObject::connect(&document, &ProfileDocument::changed, feature.get(), offer);
    QObject::connect(&run, &RunModel::stateChanged, feature.get(), offer);
    return feature;
}

} // namespace ratescope
