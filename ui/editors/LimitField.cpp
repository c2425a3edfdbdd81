#include "ui/editors/LimitField.h"

#include "core/base/InputError.h"
#include "core/limits/LimitText.h"
#include "core/limits/LimitWords.h"
#include "core/provenance/OwnLimits.h"
#include "ui/theme/Controls.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace ratescope {

LimitField::LimitField(const QString& name, const QString& button, Taker take)
    : take_(std::move(take)), line_(new QLineEdit), meaning_(paragraph())
{
    line_->setObjectName(name);
    line_->setAccessibleName(name);
    line_->setPlaceholderText("100/min");
    meaning_->setObjectName(name + " meaning");
    connect(line_, &QLineEdit::textChanged, this, &LimitField::explain);
    connect(line_, &QLineEdit::returnPressed, this, &LimitField::submit);
    setFocusProxy(line_);

    auto* row = new QHBoxLayout;
    row->addWidget(line_, 1);
    row->addWidget(buttonFor({button, [this] { submit(); }}));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(row);
    column->addWidget(meaning_);
    explain();
}

void LimitField::edit(const QString& text)
{
    line_->setText(text);
    line_->setFocus();
}

void LimitField::explain()
{
    if (line_->text().trimmed().isEmpty())
        return say("As the API's documentation gives it, such as\n10/s   40/6s   5000/day\n"
                   "30000/min,unit=tokens\n100/min,on=search",
                   false);
    try {
        say(qt(describeLimits(parseLimits(line_->text().toStdString()))), false);
    } catch (const InputError& error) {
        say(error.what(), true);
    }
}

void LimitField::submit()
{
    if (line_->text().trimmed().isEmpty())
        return line_->setFocus();
    try {
        take_(typedLimits(line_->text().toStdString()));
        line_->clear();
        Q_EMIT taken();
    } catch (const InputError& error) {
        say(error.what(), true);
    }
}

void LimitField::say(const QString& text, bool isProblem)
{
    meaning_->setText(text);
    setStyleProperty(*meaning_, "role",
                     qt(nameOf(isProblem ? TextRole::Problem : TextRole::Muted)));
    setStyleProperty(*line_, "invalid", isProblem);
}

} // namespace ratescope
