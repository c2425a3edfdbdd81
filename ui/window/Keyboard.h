#pragma once

#include <QObject>

class QWidget;

namespace ratescope {

/// The inputs within `area` that Tab can reach now, in the order they are laid out. Qt's own order
/// is that in which they were made, and much of the window is made late.
QList<QWidget*> inputsWithin(QWidget& area);
void focusFirstInput(QWidget& area);

/// What the keys do in a window and its dialogs, where Qt's own habits would surprise.
class Keyboard final : public QObject {
public:
    explicit Keyboard(QWidget& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget& window_;
};

} // namespace ratescope
