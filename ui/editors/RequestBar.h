#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QLineEdit;

namespace ratescope {

/// The request on show: which it is, its method, its URL, and the buttons that act on them.
class RequestBar final : public QWidget {
    Q_OBJECT

public:
    explicit RequestBar(ProfileDocument& document);

    /// At the end of the row, or else straight after the URL.
    void append(QWidget* buttons);
    void insertAfterUrl(QWidget* button);
    void focusUrl();
    /// Puts the cursor at its end.
    void continueUrl();
    /// Shown under the URL until that is next changed.
    void showUrlProblem(const QString& problem);
    /// A built-in profile, whose name, caption and demo API stay behind when the URL leaves the
    /// demo.
    void addDemonstration(Profile profile) { demonstrations_.push_back(std::move(profile)); }

Q_SIGNALS:
    void returnPressed();
    void commandPasted(const QString& text);

private:
    void addPathLock();
    void handleUrlEdit(const QString& text);
    void handleReturn();
    void refresh();
    void listRequests();

    ProfileDocument& document_;
    std::vector<Profile> demonstrations_{demoProfile()};
    /// Hidden in a profile of one request.
    QComboBox* choice_;
    QStringList names_;
    QHBoxLayout* row_;
    QComboBox* method_;
    QLineEdit* url_;
    QWidget* lock_ = nullptr;
    QLabel* problem_;
};

} // namespace ratescope
