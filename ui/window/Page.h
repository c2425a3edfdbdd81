#pragma once

#include "ui/theme/Controls.h"

class QStackedLayout;

namespace ratescope {

/// In the order of the rail.
enum class PageId : std::uint8_t { Library, Request, Limits, Plan, Run, Client };

/// One step of the path. A feature fills it: its content, its buttons, and the step that follows.
class Page final : public QWidget {
    Q_OBJECT

public:
    using ContentMaker = std::function<QWidget*()>;

    explicit Page(const QString& title);

    /// The content is made when it is first needed, so that it costs the launch nothing.
    void setContent(ContentMaker make);
    QWidget& content();

    /// The one button that the page is about. It stands last, beside the URL.
    void setPrimary(QAction* action);
    QAction* primary() const;
    void addSecondary(QAction* action);

    /// Offered at the foot of the window while the page is on show.
    void setNextStep(const QString& text, const Link& link);
    void clearNextStep() { setNextStep({}, {}); }

    /// The parts that the window places outside the page.
    QWidget* buttons() const { return buttons_; }
    QWidget* nextStep() const { return nextStep_; }

Q_SIGNALS:
    /// It has been given its content's maker.
    void filled();
    void contentMade();
    /// It has come on show, with its content made.
    void opened();

private:
    ContentMaker make_;
    QStackedLayout* stack_;
    QWidget* content_ = nullptr;
    QWidget* buttons_;
    QHBoxLayout* buttonRow_;
    QToolButton* primary_ = nullptr;
    QWidget* nextStep_;
    QLabel* nextText_;
    QPushButton* nextButton_;
    std::function<void()> nextAction_;
};

} // namespace ratescope
