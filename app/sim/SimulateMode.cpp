#include "app/platform/Background.h"
#include "app/sim/Features.h"
#include "app/window/RunController.h"
#include "ui/sim/SimulationBar.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"

#include <QAction>
#include <QLabel>
#include <QPushButton>

namespace ratescope {
namespace {

/// While it is on, every edit redraws the charts from a simulation, and Run sends nothing.
class SimulateMode final : public QObject {
public:
    SimulateMode(Workbench& bench, QObject& owner)
        : QObject(&owner), bench_(bench), bar_(new SimulationBar(bench.document)),
          state_(plainLabel({}, TextRole::Heading))
    {
        toggle_ = bench_.runs->addStarter("simulate", "S&imulate", Qt::CTRL | Qt::Key_M,
                                          [this] { setOn(toggle_->isChecked()); });
        toggle_->setCheckable(true);
        toggle_->setToolTip(
            "Redraw from a model of the limit as you edit, sending nothing (Ctrl+M)");
        makeBar();

        bench_.runs->runInstead = [this] {
            if (isOn())
                simulateAgain();
            return isOn();
        };
        connect(&bench_.document, &ProfileDocument::changed, this, &SimulateMode::follow);
        connect(bench_.runs.get(), &RunController::finished, this, &SimulateMode::follow);
        connect(&bench_.run, &RunModel::replaced, this, [this] {
            // Real requests and their recordings never stand under the word "Simulated".
            if (bench_.run.state() != RunState::Empty &&
                bench_.run.store().info().kind != RunKind::Simulated)
                setOn(false);
        });
        connect(&background_, &Background::progressed, this, [this](double done) {
            state_->setText(QString("Simulating %1%").arg(static_cast<int>(done * 100)));
        });
        connect(&background_, &Background::failed, this, [this](const QString& problem) {
            bench_.run.show(std::make_shared<RunStore>(), RunState::Empty);
            complain("Nothing was simulated. " + problem);
        });
        follow();
    }

private:
    void makeBar()
    {
        state_->setObjectName("simulationState");
        state_->setMinimumWidth(state_->fontMetrics().horizontalAdvance("Simulating 100%") + 12);
        auto* reseed = new QPushButton("New seed");
        reseed->setObjectName("newSeed");
        reseed->setToolTip("Simulate again with other random draws");
        connect(reseed, &QPushButton::clicked, this, [this] {
            ++seed_;
            simulateAgain();
        });
        bar_->setObjectName("simulationBar");
        bar_->prepend(state_);
        bar_->append(reseed);
        bench_.window.addAboveCharts(bar_);
    }

    bool isOn() const { return bench_.document.profile().simulation.on; }

    void setOn(bool on)
    {
        if (on == isOn())
            return;
        bench_.document.edit("Simulate", [on](Profile& profile) { profile.simulation.on = on; });
        bench_.document.endStep();
    }

    void follow()
    {
        toggle_->setChecked(isOn());
        bar_->setVisible(isOn() && !bench_.runs->isRunning());
        if (isOn())
            simulateAgain();
        else
            background_.cancel();
    }

    void simulateAgain()
    {
        if (bench_.runs->isRunning())
            return;
        if (state_->text().isEmpty())
            state_->setText("Simulating");
        background_.request([this, info = simulatedRunInfo(bench_.document.profile(), seed_)](
                                const WorkWatcher& watcher) {
            return [this, store = simulateToStore(info, watcher)] { show(store); };
        });
    }

    void show(const std::shared_ptr<RunStore>& store)
    {
        state_->setText(QString("Simulated, seed %1").arg(store->info().seed));
        if (bench_.window.banner().text() == complaint_)
            bench_.window.banner().hide();
        if (store->summary().progress.cutShort == Reason::Stopped)
            complain(qt("The window shows the first " + grouped(mostAttemptsKept) +
                        " attempts of a simulation. The simulate command goes further."));
        bench_.run.show(store);
    }

    void complain(const QString& text)
    {
        state_->setText("Simulated");
        bench_.window.banner().complain(complaint_ = text);
    }

    Workbench& bench_;
    SimulationBar* bar_;
    QLabel* state_;
    QAction* toggle_ = nullptr;
    QString complaint_;
    /// It stays the same across edits, so that what changes is due to the edit.
    std::uint64_t seed_ = 1;
    Background background_{400ms};
};

} // namespace

void addSimulateMode(Workbench& bench, QObject& owner)
{
    new SimulateMode(bench, owner);
}

} // namespace ratescope
