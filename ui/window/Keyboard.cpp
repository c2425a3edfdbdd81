#include "ui/window/Keyboard.h"

#include <QAction>
#include <QApplication>
#include <QKeyEvent>
#include <QLayout>
#include <QPushButton>
#include <QToolButton>

namespace ratescope {
namespace {

void addLaidOut(QList<QWidget*>& widgets, const QLayout& layout)
{
    for (int index = 0; auto* item = layout.itemAt(index); ++index) {
        if (item->widget())
            widgets.push_back(item->widget());
        else if (item->layout())
            addLaidOut(widgets, *item->layout());
    }
}

/// Those of the layout first, then the others from the top left.
QList<QWidget*> childrenInOrder(const QWidget& parent)
{
    QList<QWidget*> children;
    if (parent.layout())
        addLaidOut(children, *parent.layout());
    auto others = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    others.removeIf([&](QWidget* child) { return children.contains(child); });
    std::ranges::stable_sort(others, {}, [](const QWidget* child) {
        return std::pair(child->geometry().center().y() / 8, child->x());
    });
    return children + others;
}

bool pressesButton(QObject* watched, const QKeyEvent& key)
{
    return (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) &&
           (key.modifiers() & ~Qt::KeypadModifier) == 0 &&
           (qobject_cast<QToolButton*>(watched) || qobject_cast<QPushButton*>(watched));
}

} // namespace

QList<QWidget*> inputsWithin(QWidget& area)
{
    QList<QWidget*> inputs;
    for (auto* child : childrenInOrder(area)) {
        if (!child->isVisible() || !child->isEnabled() || child->isWindow())
            continue;
        if ((child->focusPolicy() & Qt::TabFocus) != 0 && !child->focusProxy())
            inputs.push_back(child);
        else
            inputs += inputsWithin(*child);
    }
    return inputs;
}

void focusFirstInput(QWidget& area)
{
    inputsWithin(area).value(0, &area)->setFocus(Qt::TabFocusReason);
}

Keyboard::Keyboard(QWidget& window) : QObject(&window), window_(window)
{
    qApp->installEventFilter(this);
}

bool Keyboard::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && watched->isWidgetType() &&
        static_cast<QWidget*>(watched)->window() == &window_) {
        // Text inputs claim keys for themselves: undo for a history of their own, Ctrl+K to cut a
        // line.
        const QKeySequence keys(static_cast<QKeyEvent*>(event)->keyCombination());
        return std::ranges::any_of(window_.actions(), [&](const QAction* command) {
            return command->shortcuts().contains(keys);
        });
    }
    if (event->type() == QEvent::KeyPress &&
        pressesButton(watched, *static_cast<QKeyEvent*>(event))) {
        static_cast<QAbstractButton*>(watched)->click();
        return true;
    }
    return false;
}

} // namespace ratescope
