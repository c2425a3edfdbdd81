#pragma once

#include <QScrollArea>

#include <functional>

class QToolButton;
class QVBoxLayout;

namespace ratescope {

/// A heading that folds its content away. Most stay folded, so the content is made when needed.
class Section final : public QWidget {
public:
    using ContentMaker = std::function<QWidget*()>;

    Section(const QString& title, ContentMaker makeContent);

    QWidget& content();

    /// Says what is inside while it is folded, as in "Headers (2)".
    void setNote(const QString& note);
    void setOpen(bool open);

private:
    QString title_;
    QToolButton* heading_;
    ContentMaker makeContent_;
    QWidget* content_ = nullptr;
};

/// A column of editors that scrolls when it must.
class ScrollingPanel : public QScrollArea {
public:
    ScrollingPanel();

    void add(QWidget* widget);
    /// It takes the room that the others leave, while it is shown.
    void addGrowing(QWidget* widget);
    void addHeading(const QString& text);
    Section* addSection(const QString& title, Section::ContentMaker makeContent);

private:
    QVBoxLayout* column_;
};

} // namespace ratescope
