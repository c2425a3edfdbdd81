#pragma once

#include <QScrollArea>

class QToolButton;
class QVBoxLayout;

namespace ratescope {

/// A heading that folds its content away.
class Section final : public QWidget {
public:
    Section(const QString& title, QWidget* content);

    /// Says what is inside while it is folded, as in "Headers (2)".
    void setNote(const QString& note);
    void setOpen(bool open);

private:
    QString title_;
    QToolButton* heading_;
};

/// A column of editors that scrolls when it must.
class ScrollingPanel : public QScrollArea {
public:
    ScrollingPanel();

    void add(QWidget* widget);
    Section* addSection(const QString& title, QWidget* content);

private:
    QVBoxLayout* column_;
};

} // namespace ratescope
