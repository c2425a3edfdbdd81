#include "ui/editors/Sections.h"

#include "ui/theme/PlainText.h"

#include <QToolButton>
#include <QVBoxLayout>

namespace ratescope {

Section::Section(const QString& title, QWidget* content) : title_(title), heading_(new QToolButton)
{
    heading_->setObjectName(title + " section");
    heading_->setProperty("role", "heading");
    heading_->setText(title);
    heading_->setCheckable(true);
    heading_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    heading_->setArrowType(Qt::RightArrow);
    heading_->setIconSize({9, 9});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addWidget(heading_);
    column->addWidget(content);
    content->hide();
    connect(heading_, &QToolButton::toggled, this, [this, content](bool open) {
        heading_->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        content->setVisible(open);
    });
}

void Section::setNote(const QString& note)
{
    heading_->setText(plainCaption(note.isEmpty() ? title_ : title_ + " (" + note + ")"));
}

void Section::setOpen(bool open)
{
    heading_->setChecked(open);
}

ScrollingPanel::ScrollingPanel()
{
    auto* content = new QWidget;
    column_ = new QVBoxLayout(content);
    column_->setContentsMargins(4, 6, 6, 4);
    column_->setSpacing(4);
    column_->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
}

void ScrollingPanel::add(QWidget* widget)
{
    column_->insertWidget(column_->count() - 1, widget);
}

Section* ScrollingPanel::addSection(const QString& title, QWidget* content)
{
    auto* section = new Section(title, content);
    add(section);
    return section;
}

} // namespace ratescope
