#pragma once

#include "ui/theme/Icons.h"

#include <QWidget>

#include <functional>

class QFrame;
class QHBoxLayout;
class QLabel;
class QPushButton;
class QSplitter;
class QToolButton;

namespace ratescope {

/// Between the parts of a page, and inside a card.
inline constexpr int gap = 10;

/// What a button says, and what it does.
struct Link {
    QString text;
    std::function<void()> action;
};

/// Its text is also its object name.
QPushButton* buttonFor(const Link& link);
/// It has the action's name, with " button" added.
QToolButton* buttonFor(QAction* action);
/// Makes `help`, followed by the shortcut, its tooltip.
void explainWithShortcut(QAction& action, const QString& help);
/// A flat one with no words. The link's text is its tooltip and its names.
QToolButton* iconButton(Icon icon, const Link& link);
/// Of a layout of widgets. One of them may be handling the click that led here.
void removeAll(QLayout& layout);
/// Replaces what the row holds with a button for each link.
void setButtons(QHBoxLayout& row, const std::vector<Link>& links);

/// A raised surface, with a vertical layout that holds `parts`.
QFrame* card(std::initializer_list<QWidget*> parts = {}, int margin = gap);
/// The window remembers its sizes by its name. The side at `growing` takes any new room; with
/// none, both do.
QSplitter* splitter(const QString& name, Qt::Orientation orientation, QWidget* first,
                    QWidget* second, const QList<int>& sizes, std::optional<int> growing = {});

/// Stands where something will be: says what is lacking, and offers the ways to supply it.
class EmptyState final : public QWidget {
public:
    explicit EmptyState(Icon icon);

    void say(const QString& title, const QString& text, const std::vector<Link>& links = {});

private:
    QLabel* title_;
    QLabel* text_;
    QHBoxLayout* buttons_;
};

} // namespace ratescope
