#include "app/sim/SimulateMode.h"

#include "app/platform/Background.h"
#include "app/sim/SimulatedProfile.h"
#include "app/sim/SimulatedRows.h"
#include "app/window/RunController.h"
#include "app/window/SecretsController.h"
#include "ui/sim/SimulationBar.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"
#include "ui/window/RunPage.h"

#include <QAction>
#include <QLabel>
#include <QPushButton>

namespace ratescope {
namespace {

class SimulateMode final : public QObject {
public:
    SimulateMode(MainWindow& window, ProfileDocument& document, RunModel& run,
                 SecretsController& secrets, RunController& runs)
        : window_(window), document_(document), run_(run), secrets_(secrets), runs_(runs),
          bar_(new SimulationBar(document)), state_(plainLabel({}, TextRole::Heading))
    {
        toggle_ = runs_.addStarter("simulate", "S&imulate", Qt::CTRL | Qt::Key_M, [this] {
            window_.showPage(PageId::Run);
            setOn(toggle_->isChecked());
        });
        toggle_->setCheckable(true);
        toggle_->setToolTip(
            "Redraw from a model of the limit as you edit, sending nothing (Ctrl+M)");
        window_.page(PageId::Run).addSecondary(toggle_);
        makeBar();

        runs_.runInstead = [this] {
            if (isOn())
                simulateAgain();
            return isOn();
        };
        connect(&document_, &ProfileDocument::changed, this, &SimulateMode::follow);
        connect(&runs_, &RunController::finished, this, &SimulateMode::follow);
        connect(&run_, &RunModel::replaced, this, [this] {
            // Real requests and their recordings never stand under the word "Simulated".
            if (run_.state() != RunState::Empty && run_.store().info().kind != RunKind::Simulated)
                setOn(false);
        });
        connect(&background_, &Background::progressed, this, [this](double done) {
            state_->setText(QString("Simulating %1%").arg(static_cast<int>(done * 100)));
        });
        connect(&background_, &Background::failed, this, &SimulateMode::showFailure);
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
        window_.runPage().addAboveCharts(bar_);
    }

    bool isOn() const { return document_.profile().simulation.on; }

    void setOn(bool on)
    {
        if (on == isOn())
            return;
        document_.edit("Simulate", [on](Profile& profile) { profile.simulation.on = on; });
        document_.endStep();
    }

    void follow()
    {
        toggle_->setChecked(isOn());
        bar_->setVisible(isOn() && !runs_.isRunning());
        if (isOn())
            return simulateAgain();
        background_.cancel();
        withdrawComplaint();
    }

    void simulateAgain()
    {
        if (runs_.isRunning())
            return;
        if (state_->text().isEmpty())
            state_->setText("Simulating");
        try {
            const auto info = simulatedRunInfo(
                simulatedProfile(document_.profile(), document_.path(), secrets_.atHand()), seed_);
            background_.request([this, info, path = document_.path(),
                                 atHand = secrets_.atHand()](const WorkWatcher& watcher) {
                auto job = info;
                job.profile = withRowsRead(info.profile, path, atHand, watcher);
                return [this, store = simulateToStore(job, watcher)] { show(store); };
            });
        } catch (const InputError& error) {
            background_.cancel();
            showFailure(error.what());
        }
    }

    void showFailure(const QString& problem)
    {
        run_.show(std::make_shared<RunStore>(), RunState::Empty);
        complain("Nothing was simulated. " + problem);
    }

    void show(const std::shared_ptr<RunStore>& store)
    {
        state_->setText(QString("Simulated, seed %1").arg(store->info().seed));
        withdrawComplaint();
        if (store->summary().progress.cutShort == Reason::Stopped)
            complain(qt("The window shows the first " + grouped(mostAttemptsKept) +
                        " attempts of a simulation. The simulate command goes further."));
        run_.show(store);
    }

    void complain(const QString& text)
    {
        state_->setText("Simulated");
        window_.banner().complain(complaint_ = text);
    }

    void withdrawComplaint()
    {
        if (window_.banner().text() == complaint_)
            window_.banner().hide();
    }

    MainWindow& window_;
    ProfileDocument& document_;
    RunModel& run_;
    SecretsController& secrets_;
    RunController& runs_;
    SimulationBar* bar_;
    QLabel* state_;
    QAction* toggle_ = nullptr;
    QString complaint_;
    /// It stays the same across edits, so that what changes is due to the edit.
    std::uint64_t seed_ = 1;
    Background background_{400ms};
};

} // namespace

std::unique_ptr<QObject> addSimulateMode(MainWindow& window, ProfileDocument& document,
                                         RunModel& run, SecretsController& secrets,
                                         RunController& runs)
{
    return std::make_unique<SimulateMode>(window, document, run, secrets, runs);
}

} // namespace ratescope
