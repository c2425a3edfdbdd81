#pragma once

#include <QWidget>

class QStackedWidget;
class QTabWidget;

namespace ratescope {

/// The user's own program. Each way to examine it has a tab at the side, and the rest of the page
/// while that tab is chosen.
class ClientPage final : public QWidget {
    Q_OBJECT

public:
    ClientPage();

    void addPart(const QString& title, QWidget* panel, QWidget* stage);

Q_SIGNALS:
    void partChosen(QWidget* panel);

private:
    QTabWidget* panels_;
    QStackedWidget* stages_;
};

} // namespace ratescope
