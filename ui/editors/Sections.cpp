#include "ui/editors/Sections.h"

#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

namespace ratescope {

Section::Section(const QString& title, ContentMaker makeContent)
    : title_(title), heading_(new QToolButton), makeContent_(std::move(makeContent))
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
    connect(heading_, &QToolButton::toggled, this, [this](bool open) {
        heading_->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        content().setVisible(open);
    });
}

QWidget& Section::content()
{
    if (!content_) {
        content_ = makeContent_();
        content_->hide();
        layout()->addWidget(content_);
    }
    return *content_;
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

void ScrollingPanel::addGrowing(QWidget* widget)
{
    column_->insertWidget(column_->count() - 1, widget, 1);
}

void ScrollingPanel::addHeading(const QString& text)
{
    auto* heading = plainLabel(text, TextRole::Heading);
    heading->setContentsMargins(0, column_->count() > 1 ? 14 : 0, 0, 2);
    add(heading);
}

Section* ScrollingPanel::addSection(const QString& title, Section::ContentMaker makeContent)
{
    auto* section = new Section(title, std::move(makeContent));
    add(section);
    return section;
}

} // namespace ratescope
