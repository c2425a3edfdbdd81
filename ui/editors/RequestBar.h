#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QLineEdit;

namespace ratescope {

class RequestChooser;

/// The request on show: which it is, its method, its URL, and the buttons that act on them.
class RequestBar final : public QWidget {
    Q_OBJECT

public:
    explicit RequestBar(ProfileDocument& document);

    /// At the end of the row, or else straight after the URL.
    void append(QWidget* buttons);
    void insertAfterUrl(QWidget* button);
    RequestChooser& chooser() const { return *chooser_; }
    void focusUrl();
    /// Shown under the URL until that is next changed.
    void showUrlProblem(const QString& problem);

Q_SIGNALS:
    void returnPressed();
    void commandPasted(const QString& text);

private:
    void addPathLock();
    void handleUrlEdit(const QString& text);
    void refresh();

    ProfileDocument& document_;
    RequestChooser* chooser_;
    QHBoxLayout* row_;
    QComboBox* method_;
    QLineEdit* url_;
    QWidget* lock_ = nullptr;
    QLabel* problem_;
};

} // namespace ratescope
