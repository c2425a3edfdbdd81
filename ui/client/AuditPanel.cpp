#include "ui/client/AuditPanel.h"

#include "core/audit/AuditWording.h"
#include "core/audit/Auditor.h"
#include "core/base/Units.h"
#include "ui/client/CommandEditor.h"
#include "ui/editors/SettingField.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>

namespace ratescope {
namespace {

constexpr std::array<Duration, 4> auditTimes{usualAuditTime, 2min, 10min, longestAuditTime};

} // namespace

AuditPanel::AuditPanel() : command_(new CommandEditor("audit")), timeLimit_(new QComboBox)
{
    timeLimit_->setObjectName("auditTime");
    timeLimit_->setAccessibleName("Longest time");
    timeLimit_->setToolTip("A client with long waits needs longer to give up");
    for (const auto time : auditTimes)
        timeLimit_->addItem(qt(describeDuration(time)));

    auto* cases = new QGridLayout;
    cases->setContentsMargins(0, gap, 0, 0);
    cases->addWidget(plainLabel("Scripted answer", TextRole::Muted), 0, 0);
    cases->addWidget(plainLabel("Attempts", TextRole::Muted), 0, 1, Qt::AlignRight);
    for (int row = 1; row < static_cast<int>(caseCount); ++row) {
        const auto& [name, attempts] = rows_.emplace_back(std::array{plainLabel(), plainLabel()});
        cases->addWidget(name, row, 0);
        cases->addWidget(attempts, row, 1, Qt::AlignRight);
    }

    auto* form = new QFormLayout(this);
    form->setContentsMargins(gap, gap, gap, gap);
    form->setVerticalSpacing(4);
    form->addRow(command_);
    form->addRow("Longest time", ignoringWheel(timeLimit_));
    form->addRow(cases);
    showTrials({});
}

Duration AuditPanel::timeLimit() const
{
    return auditTimes[static_cast<std::size_t>(timeLimit_->currentIndex())];
}

void AuditPanel::setRunning(bool running)
{
    command_->setEnabled(!running);
    timeLimit_->setEnabled(!running);
}

void AuditPanel::showTrials(const Trials& trials)
{
    const auto table = attemptsByCase(trials);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        const auto& [name, attempts] = rows_[row];
        name->setText(qt(table[row][0]));
        attempts->setText(qt(table[row][1]));
        attempts->setObjectName("attempts after " + name->text());
    }
}

} // namespace ratescope
