#include "ui/window/Banner.h"

#include "ui/theme/Theme.h"

#include <QAccessible>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace ratescope {

Banner::Banner() : label_(paragraph()), buttons_(new QHBoxLayout)
{
    auto* close = new QToolButton;
    close->setText("×");
    close->setAccessibleName("Dismiss");
    close->setProperty("flat", true);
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

void Banner::inform(const QString& text, const std::vector<Link>& choices)
{
    setText(text);
    auto links = choices;
    for (auto& link : links) {
        link.action = [this, action = link.action] {
            hide();
            action();
        };
    }
    setButtons(*buttons_, links);
    setStyleProperty(*this, "card", true);
    show();
    QAccessibleEvent alert(label_, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Banner::complain(const QString& text, const std::vector<Link>& choices)
{
    inform(text, choices);
    setStyleProperty(*this, "card", "problem");
}

QString Banner::text() const
{
    return isHidden() ? QString() : label_->text();
}

} // namespace ratescope
