#include "app/sim/Planning.h"

#include "app/export/CodeExport.h"
#include "app/sim/Comparing.h"
#include "app/sim/Tuning.h"
#include "app/window/History.h"
#include "ui/sim/PlanPage.h"

#include <QAction>

namespace ratescope {
namespace {

class Planning final : public QObject {
public:
    Planning(MainWindow& window, ProfileDocument& document, RunModel& run,
             SecretsController& secrets, RunController& runs, History& history)
        : comparing_(window, document, run, secrets, runs), code_(window, document)
    {
        constexpr auto menu = MainWindow::Menu::Run;
        window.addCommand(menu, "compare", "&Compare", Qt::CTRL | Qt::Key_K,
                          [this] { comparing_.open(); });
        window.addCommand(menu, "tune", "Plan the job (&tune)", Qt::CTRL | Qt::Key_T,
                          [this, &window] {
                              window.showPage(PageId::Plan);
                              view_->showTradeOff();
                          });
        auto* use =
            window.addCommand(menu, "applyChoice", "Use this polic&y", Qt::CTRL | Qt::Key_U, [] {});
        explainWithShortcut(*use, "Put the chosen policy in the profile");
        use->setEnabled(false);

        connect(&history, &History::comparisonRequested, &comparing_,
                &Comparing::compareRecordings);

        auto& page = window.page(PageId::Plan);
        page.setPrimary(use);
        page.setContent([this, use, &window, &document, &run, &secrets, &runs] {
            view_ = new PlanPage(document,
                                 {.comparison = comparing_.makePane(),
                                  .liveCharts = window.runView().makePlace(RunView::Extent::Charts),
                                  .code = code_.makePane()});
            tuning_ = addTuning(window, *view_, *use, document, run, secrets, runs);
            return view_;
        });
    }

private:
    Comparing comparing_;
    CodeExport code_;
    PlanPage* view_ = nullptr;
    std::unique_ptr<QObject> tuning_;
};

} // namespace

std::unique_ptr<QObject> addPlanning(MainWindow& window, ProfileDocument& document, RunModel& run,
                                     SecretsController& secrets, RunController& runs,
                                     History& history)
{
    return std::make_unique<Planning>(window, document, run, secrets, runs, history);
}

} // namespace ratescope
