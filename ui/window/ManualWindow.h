#pragma once

#include <QDialog>
#include <QUrl>

class QListWidget;
class QTextBrowser;

namespace ratescope {

/// The pages of docs/, which are built into the program so that they are there however it was
/// installed.
class ManualWindow final : public QDialog {
public:
    explicit ManualWindow(QWidget* parent);

private:
    void listPages();
    void follow(const QUrl& link);
    void showPage(const QUrl& page);

    QListWidget* contents_;
    QTextBrowser* text_;
    QUrl page_;
};

} // namespace ratescope
