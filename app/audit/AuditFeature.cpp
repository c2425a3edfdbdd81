#include "app/audit/AuditFeature.h"

#include "app/audit/AuditOutput.h"
#include "app/audit/AuditRun.h"
#include "app/platform/Background.h"
#include "core/profile/file/ProfileFormat.h"
#include "ui/client/AuditPanel.h"
#include "ui/client/AuditStage.h"
#include "ui/client/ClientPage.h"
#include "ui/client/CommandEditor.h"
#include "ui/sim/ComparePane.h"
#include "ui/theme/PlainText.h"

#include <QAction>
#include <QFileDialog>

namespace ratescope {
namespace {

constexpr auto betweenRedraws = 250ms;

class AuditFeature final : public QObject {
public:
    explicit AuditFeature(MainWindow& window)
        : window_(window), action_(window.addCommand(MainWindow::Menu::Run, "audit", "&Audit",
                                                     Qt::CTRL | Qt::SHIFT | Qt::Key_J,
                                                     [this] { running_ ? stop() : start(); }))
    {
        explainWithShortcut(*action_, "Run your own program against scripted failures");
        connect(&page(), &Page::contentMade, this, &AuditFeature::addTab);
        connect(&background_, &Background::failed, this, [this](const QString& problem) {
            stop();
            showProblem(problem.toStdString());
        });
    }

private:
    Page& page() const { return window_.page(PageId::Client); }

    void addTab()
    {
        panel_ = new AuditPanel;
        stage_ = new AuditStage({"Start the audit", [this] { start(); }},
                                {{"Save as a profile…", [this] { save(); }},
                                 {"Compare with other policies", [this] { compare(); }}});
        connect(&panel_->command(), &CommandEditor::returnPressed, this, &AuditFeature::start);
        auto& content = dynamic_cast<ClientPage&>(page().content());
        content.addPart("Audit", panel_, stage_);
        connect(&content, &ClientPage::partChosen, this,
                [this, usual = page().primary()](const QWidget* panel) {
                    page().setPrimary(panel == panel_ ? action_ : usual);
                    page().clearNextStep();
                });
    }

    void showProblem(const std::string& problem)
    {
        panel_->command().showProblem(qt(capitalised(problem)) + ".");
    }

    void start()
    {
        page().content();
        window_.reveal(*panel_);
        UserCommand::Setup command;
        try {
            command = {panel_->command().words(), panel_->command().folder()};
            UserCommand::check(command);
        } catch (const InputError& error) {
            return showProblem(error.what());
        }
        setRunning(true);
        policy_.reset();
        showTrials({}, {});
        background_.request([this, command, limit = panel_->timeLimit(),
                             number = ++audits_](const WorkWatcher& goesOn) {
            Duration shownAt{};
            auto outcome = runAudit(command, limit, [&](const Trials& trials, Duration elapsed) {
                if (elapsed - shownAt >= betweenRedraws) {
                    shownAt = elapsed;
                    QMetaObject::invokeMethod(this, [this, number, trials, elapsed] {
                        if (running_ && number == audits_)
                            showTrials(trials, elapsed);
                    });
                }
                return goesOn(0);
            });
            return [this, outcome = std::move(outcome)] { outcome ? finish(*outcome) : stop(); };
        });
    }

    void showTrials(const Trials& trials, Duration elapsed)
    {
        panel_->showTrials(trials);
        stage_->showProgress(trials, toSeconds(elapsed) / toSeconds(panel_->timeLimit()));
    }

    void finish(const AuditOutcome& outcome)
    {
        setRunning(false);
        policy_ = outcome.audit.policy;
        panel_->showTrials(outcome.audit.sawOneCall() ? outcome.audit.trials : Trials());
        stage_->showAudit(outcome.audit, outcome.output);
    }

    void stop()
    {
        background_.cancel();
        setRunning(false);
        panel_->showTrials({});
        stage_->showGuide();
    }

    void setRunning(bool running)
    {
        running_ = running;
        action_->setText(running ? "Stop the &audit" : "&Audit");
        panel_->setRunning(running);
    }

    void save()
    {
        const auto suffix = qt(profileSuffix);
        const auto path = QFileDialog::getSaveFileName(&window_, "Save the client's policy",
                                                       "our-client" + suffix,
                                                       "Profiles (*" + suffix + ");;All files (*)");
        if (policy_ && !path.isEmpty() &&
            window_.attempt([&] { saveAuditedPolicy(*policy_, path); }))
            window_.note("Saved " + QDir::toNativeSeparators(path));
    }

    void compare()
    {
        auto& pane = *window_.page(PageId::Plan).content().findChild<ComparePane*>();
        if (std::exchange(offered_, audits_) != audits_) {
            pane.chooseUsualLanes();
            pane.offer({QString("Your client, audit %1").arg(audits_), policy_, nullptr}, true);
        }
        window_.reveal(pane);
    }

    MainWindow& window_;
    QAction* action_;
    AuditPanel* panel_ = nullptr;
    AuditStage* stage_ = nullptr;
    bool running_ = false;
    /// How many have been started, and which of them was last offered for comparison.
    int audits_ = 0;
    int offered_ = 0;
    std::optional<Policy> policy_;
    Background background_;
};

} // namespace

std::unique_ptr<QObject> addAuditing(MainWindow& window)
{
    return std::make_unique<AuditFeature>(window);
}

} // namespace ratescope
