#include "ui/window/Banner.h"

#include "ui/theme/Theme.h"

#include <QAccessible>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace ratescope {

Banner::Banner() : label_(paragraph()), buttons_(new QHBoxLayout)
{
    auto* close = new QToolButton;
    close->setText("×");
    close->setAccessibleName("Dismiss");
    close->setAutoRaise(true);
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 4, 4, 4);
    row->addWidget(label_, 1);
    row->addLayout(buttons_);
    row->addWidget(close);
    hide();
}

void Banner::setText(const QString& text)
{
    constexpr int longest = 900;
    label_->setText(text.size() > longest ? text.left(longest) + "…" : text);
}

void Banner::inform(const QString& text, const std::vector<Choice>& choices)
{
    setText(text);
    while (const auto item = std::unique_ptr<QLayoutItem>(buttons_->takeAt(0))) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (const auto& choice : choices) {
        auto* button = new QPushButton(choice.text);
        button->setObjectName(choice.text);
        connect(button, &QPushButton::clicked, this, [this, action = choice.action] {
            hide();
            action();
        });
        buttons_->addWidget(button);
    }
    setStyleProperty(*this, "card", true);
    show();
    QAccessibleEvent alert(label_, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Banner::complain(const QString& text, const std::vector<Choice>& choices)
{
    inform(text, choices);
    setStyleProperty(*this, "card", "problem");
}

QString Banner::text() const
{
    return isHidden() ? QString() : label_->text();
}

} // namespace ratescope
