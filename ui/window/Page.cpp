#include "ui/window/Page.h"

#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QStackedLayout>
#include <QToolButton>

namespace ratescope {

Page::Page(const QString& title)
    : stack_(new QStackedLayout(this)), buttons_(new QWidget),
      buttonRow_(new QHBoxLayout(buttons_)), nextStep_(new QWidget),
      nextText_(plainLabel({}, TextRole::Muted)), nextButton_(new QPushButton)
{
    setObjectName(title + " page");
    setAccessibleName(title);
    buttonRow_->setContentsMargins({});
    buttonRow_->setSpacing(6);

    nextButton_->setObjectName("after " + title);
    nextButton_->setProperty("link", true);
    nextButton_->setIcon(iconOf(Icon::Next, Ink::Accent));
    nextButton_->setLayoutDirection(Qt::RightToLeft);
    // A copy, since the action may set another next step.
    connect(nextButton_, &QPushButton::clicked, this,
            [this] { std::function<void()>{nextAction_}(); });
    auto* row = new QHBoxLayout(nextStep_);
    row->setContentsMargins(0, 0, gap, 0);
    row->addWidget(nextText_);
    row->addWidget(nextButton_);
    clearNextStep();
}

void Page::setContent(ContentMaker make)
{
    make_ = std::move(make);
    Q_EMIT filled();
}

QWidget& Page::content()
{
    if (!content_) {
        content_ = make_();
        stack_->addWidget(content_);
        Q_EMIT contentMade();
    }
    return *content_;
}

void Page::setPrimary(QAction* action)
{
    delete std::exchange(primary_, buttonFor(action));
    primary_->setProperty("primary", true);
    primary_->setMinimumWidth(fontMetrics().averageCharWidth() * 15);
    buttonRow_->addWidget(primary_);
}

QAction* Page::primary() const
{
    return primary_->defaultAction();
}

void Page::addSecondary(QAction* action)
{
    buttonRow_->insertWidget(buttonRow_->indexOf(primary_), buttonFor(action));
}

void Page::setNextStep(const QString& text, const Link& link)
{
    nextText_->setText(text);
    nextButton_->setText(plainCaption(link.text));
    nextButton_->setAccessibleDescription(text);
    nextButton_->setVisible(!link.text.isEmpty());
    nextAction_ = link.action;
}

} // namespace ratescope
