#include "ui/theme/Controls.h"

#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QToolButton>

namespace ratescope {

QPushButton* buttonFor(const Link& link)
{
    auto* button = new QPushButton(plainCaption(link.text));
    button->setObjectName(link.text);
    QObject::connect(button, &QPushButton::clicked, button, link.action);
    return button;
}

QToolButton* buttonFor(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName() + " button");
    button->setProperty("bar", true);
    button->setToolButtonStyle(action->icon().isNull() ? Qt::ToolButtonTextOnly
                                                       : Qt::ToolButtonTextBesideIcon);
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    return button;
}

void explainWithShortcut(QAction& action, const QString& help)
{
    action.setToolTip(help + " (" + action.shortcut().toString(QKeySequence::NativeText) + ")");
}

QToolButton* iconButton(Icon icon, const Link& link)
{
    auto* button = new QToolButton;
    button->setIcon(iconOf(icon));
    button->setObjectName(link.text);
    button->setAccessibleName(link.text);
    button->setToolTip(plainTooltip(link.text));
    button->setProperty("flat", true);
    QObject::connect(button, &QToolButton::clicked, button, link.action);
    return button;
}

void removeAll(QLayout& layout)
{
    while (const auto item = std::unique_ptr<QLayoutItem>(layout.takeAt(0))) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
}

void setButtons(QHBoxLayout& row, const std::vector<Link>& links)
{
    removeAll(row);
    for (const auto& link : links)
        row.addWidget(buttonFor(link));
}

QFrame* card(std::initializer_list<QWidget*> parts, int margin)
{
    auto* frame = new QFrame;
    frame->setProperty("card", true);
    auto* column = new QVBoxLayout(frame);
    column->setContentsMargins(margin, margin, margin, margin);
    for (auto* part : parts)
        column->addWidget(part);
    return frame;
}

QSplitter* splitter(const QString& name, Qt::Orientation orientation, QWidget* first,
                    QWidget* second, const QList<int>& sizes, std::optional<int> growing)
{
    auto* made = new QSplitter(orientation);
    made->setObjectName(name);
    made->addWidget(first);
    made->addWidget(second);
    made->setChildrenCollapsible(false);
    made->setHandleWidth(gap);
    if (growing)
        made->setStretchFactor(*growing, 1);
    made->setSizes(sizes);
    return made;
}

EmptyState::EmptyState(Icon icon)
    : title_(paragraph({}, TextRole::Figure)), text_(paragraph({}, TextRole::Muted)),
      buttons_(new QHBoxLayout)
{
    auto* picture = new QToolButton;
    picture->setIcon(iconOf(icon));
    picture->setIconSize({44, 44});
    picture->setProperty("flat", true);
    picture->setFocusPolicy(Qt::NoFocus);
    picture->setAttribute(Qt::WA_TransparentForMouseEvents);
    title_->setAlignment(Qt::AlignHCenter);
    text_->setAlignment(Qt::AlignHCenter);
    buttons_->setAlignment(Qt::AlignHCenter);

    auto* column = new QVBoxLayout;
    column->setSpacing(gap);
    column->addStretch(2);
    column->addWidget(picture, 0, Qt::AlignHCenter);
    column->addWidget(title_);
    column->addWidget(text_);
    column->addLayout(buttons_);
    column->addStretch(3);
    auto* row = new QHBoxLayout(this);
    row->addStretch(1);
    row->addLayout(column, 4);
    row->addStretch(1);
}

void EmptyState::say(const QString& title, const QString& text, const std::vector<Link>& links)
{
    title_->setText(title);
    text_->setText(text);
    setAccessibleName(title);
    setAccessibleDescription(text);
    setButtons(*buttons_, links);
}

} // namespace ratescope
