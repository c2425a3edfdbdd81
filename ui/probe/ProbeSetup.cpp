#include "ui/probe/ProbeSetup.h"

#include "core/probe/Report.h"
#include "ui/editors/SettingsForm.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>

namespace ratescope {
namespace {

/// With the number that the budget comes to for each cost whose capacity the profile knows.
ProbeSettings costBudgetsOf(const Profile& profile)
{
    auto settings = profile.probe;
    for (const auto& limit : profile.found.limit.value_or(Limits())) {
        if (!limit.unit.empty() && limit.source == LimitSource::Advertised &&
            !amountIn(settings.maxCosts, limit.unit))
            settings.maxCosts.push_back({limit.unit, costBudgetInCapacities * limit.rule.capacity});
    }
    return settings;
}

} // namespace

ProbeSetup::ProbeSetup(ProfileDocument& document)
    : title_(paragraph({}, TextRole::Figure)), onlyShown_(new QCheckBox),
      boxColumn_(new QVBoxLayout), buttons_(new QWidget),
      start_(buttonFor({"Start", [this] { Q_EMIT startRequested(); }}))
{
    setObjectName("probeSetup");
    setProperty("card", true);
    auto* budgets = new SettingsForm(document, "probe");
    budgets->setMaximumWidth(fontMetrics().averageCharWidth() * 48);
    auto* costs = paragraph({}, TextRole::Muted);
    costs->setObjectName("costBudget");
    onlyShown_->setObjectName("probeOnlyShown");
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
    column->addWidget(paragraph(
        "Find limits repeats the request until it is refused, and tests how the API recovers. It "
        "then holds just under the rate it found, to expose a longer limit. It stops at any sign "
        "of a ban or a failing server, and before it would exceed one of these budgets."));
    column->addWidget(budgets);
    column->addWidget(costs);
    column->addWidget(onlyShown_);
    column->addLayout(boxColumn_);
    column->addWidget(buttons_);
    column->addStretch();

    const auto follow = [this, &document, costs] {
        const auto& profile = document.profile();
        costs->setText(qt("It may spend " + describeCostBudget(costBudgetsOf(profile)) + "."));
        onlyShown_->setText(
            plainCaption(qt("Only the request on show, " + document.request().name)));
        onlyShown_->setVisible(profile.requests.size() > 1);
    };
    follow();
    // What was agreed to for some requests does not hold for others.
    connect(&document, &ProfileDocument::requestChanged, this,
            [this, &document, follow, asked = document.profileOf(subject()).requests]() mutable {
                follow();
                const auto requests = document.profileOf(subject()).requests;
                if (std::exchange(asked, requests) != requests)
                    withdrawQuestion();
            });
    connect(onlyShown_, &QCheckBox::toggled, this, &ProbeSetup::withdrawQuestion);
    withdrawQuestion();
}

void ProbeSetup::ask(const std::string& title, const std::vector<std::string>& statements)
{
    withdrawQuestion();
    title_->setText(qt(title));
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

Subject ProbeSetup::subject() const
{
    return onlyShown_->isChecked() ? Subject::RequestOnShow : Subject::Job;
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
