#include "ui/probe/ProbeSetup.h"

#include "ui/editors/SettingsForm.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>

namespace ratescope {

ProbeSetup::ProbeSetup(ProfileDocument& document)
    : title_(paragraph({}, TextRole::Figure)), boxColumn_(new QVBoxLayout), buttons_(new QWidget),
      start_(buttonFor({"Start", [this] { Q_EMIT startRequested(); }}))
{
    setObjectName("probeSetup");
    setProperty("card", true);
    auto* budgets = new SettingsForm(document, "probe");
    budgets->setMaximumWidth(fontMetrics().averageCharWidth() * 48);
    auto* row = new QHBoxLayout(buttons_);
    row->setContentsMargins({});
    row->addWidget(start_);
    row->addWidget(buttonFor({"Cancel", [this] {
                                  withdrawQuestion();
                                  Q_EMIT cancelled();
                              }}));
    row->addStretch();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(2 * gap, 2 * gap, 2 * gap, 2 * gap);
    column->setSpacing(gap);
    column->addWidget(title_);
    column->addWidget(
        paragraph("Find limits repeats the request until it is refused, then tests how the API "
                  "recovers. It stops as soon as it knows, at any sign of a ban or a "
                  "failing server, and before it would exceed one of these budgets."));
    column->addWidget(budgets);
    column->addLayout(boxColumn_);
    column->addWidget(buttons_);
    column->addStretch();

    // What was agreed to for one request does not hold for another.
    connect(&document, &ProfileDocument::requestChanged, this,
            [this, &document, asked = document.request()]() mutable {
                if (std::exchange(asked, document.request()) != document.request())
                    withdrawQuestion();
            });
    withdrawQuestion();
}

void ProbeSetup::ask(const std::string& target, const std::vector<std::string>& statements)
{
    withdrawQuestion();
    title_->setText(qt("Find the limits of " + target));
    statements_ = statements;
    for (const auto& statement : statements) {
        auto* box = new QCheckBox(plainCaption(qt(statement)));
        box->setObjectName("consent");
        connect(box, &QCheckBox::toggled, this,
                [this] { start_->setEnabled(isAgreed(statements_)); });
        boxColumn_->addWidget(box);
        boxes_.push_back(box);
    }
    start_->setEnabled(statements.empty());
    buttons_->show();
    (boxes_.isEmpty() ? static_cast<QWidget*>(start_) : boxes_.first())->setFocus();
}

bool ProbeSetup::isAgreed(const std::vector<std::string>& statements) const
{
    return statements == statements_ && std::ranges::all_of(boxes_, &QCheckBox::isChecked);
}

void ProbeSetup::withdrawQuestion()
{
    title_->setText("Measure the limits");
    qDeleteAll(std::exchange(boxes_, {}));
    statements_.clear();
    buttons_->hide();
}

} // namespace ratescope
