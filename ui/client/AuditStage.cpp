#include "ui/client/AuditStage.h"

#include "core/audit/AuditWording.h"
#include "ui/client/SeenWaitsChart.h"
#include "ui/run/TextWriter.h"
#include "ui/sim/WorkBar.h"

#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QTextBrowser>

namespace ratescope {
namespace {

QTextBrowser* textPane(const char* name, const char* accessibleName)
{
    auto* pane = new QTextBrowser;
    pane->setObjectName(name);
    pane->setAccessibleName(accessibleName);
    return pane;
}

} // namespace

AuditStage::AuditStage(const Link& start, const std::vector<Link>& uses)
    : headline_(paragraph({}, TextRole::Heading)), progress_(new WorkBar), uses_(new QWidget),
      chart_(new SeenWaitsChart), faults_(textPane("auditFaults", "Faults")),
      habits_(textPane("auditHabits", "What the client does"))
{
    auto* guide = new EmptyState(Icon::Client);
    guide->say("Find out how your own program retries",
               "Give a command that makes one call to {url}. RateScope runs it many times against "
               "scripted failures on this machine, and names its policy and its faults.",
               {start});
    addWidget(guide);

    headline_->setObjectName("auditHeadline");
    auto* buttons = new QHBoxLayout(uses_);
    buttons->setContentsMargins({});
    setButtons(*buttons, uses);
    auto* top = new QHBoxLayout;
    top->addWidget(headline_, 1);
    top->addWidget(uses_);

    auto* result = new QWidget;
    auto* grid = new QGridLayout(result);
    grid->setContentsMargins(gap, 0, 0, 0);
    grid->addLayout(top, 0, 0, 1, 2);
    grid->addWidget(progress_, 1, 0, 1, 2);
    grid->addWidget(chart_, 2, 0, 1, 2);
    grid->addWidget(faults_, 3, 0);
    grid->addWidget(habits_, 3, 1);
    grid->setRowStretch(2, 2);
    grid->setRowStretch(3, 3);
    addWidget(result);
}

void AuditStage::showProgress(const Trials& trials, double done)
{
    audit_.reset();
    headline_->setText("Running it against each scripted answer…");
    progress_->showShare(done);
    chart_->showWaits(waitsOf(trials), {});
    compose();
    setCurrentIndex(1);
}

void AuditStage::showAudit(const Audit& audit, const std::string& output)
{
    audit_ = audit;
    output_ = output;
    headline_->setText(qt(headlineOf(audit)));
    progress_->hide();
    chart_->showWaits(audit.waits, audit.fit.typical);
    compose();
}

void AuditStage::changeEvent(QEvent* event)
{
    QStackedWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && audit_)
        compose();
}

void AuditStage::compose()
{
    const bool hasNoCall = audit_ && !audit_->sawOneCall();
    uses_->setVisible(audit_ && audit_->policy);
    chart_->setVisible(!hasNoCall);
    habits_->setVisible(!hasNoCall);
    TextWriter faults(*faults_);
    TextWriter habits(*habits_);
    if (!audit_)
        return faults.write("Its faults are listed here at the end.", TextRole::Muted);

    for (const auto& flaw : audit_->flaws) {
        faults.write((doesHarm(flaw.kind) ? "✗ " : "Advice: ") + std::string(titleOf(flaw.kind)),
                     TextRole::Heading, gap);
        faults.write(flaw.evidence, doesHarm(flaw.kind) ? TextRole::Problem : TextRole::Body);
        faults.write(remedyFor(flaw.kind));
    }
    if (audit_->flaws.empty() && audit_->verdict == AuditVerdict::Harmless)
        faults.write("✓ No fault was found", TextRole::Heading);
    if (!output_.empty())
        faults.writeCode("In a run that sent no request, the program printed:", output_);

    habits.write("What it does", TextRole::Heading);
    for (const auto& habit : habitsOf(*audit_))
        habits.write(habit);
    habits.write("Not seen", TextRole::Heading, gap);
    for (const auto& spot : blindSpotsOf(*audit_))
        habits.write(spot, TextRole::Muted);
}

} // namespace ratescope
