#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QTabWidget>

namespace ratescope {

/// All of the request but its method and URL, a tab to a part.
class RequestEditor final : public QTabWidget {
    Q_OBJECT

public:
    explicit RequestEditor(ProfileDocument& document);

Q_SIGNALS:
    void secretsRequested();

private:
    /// A tab that is in use has a dot after its title.
    void addPart(const QString& title, QWidget* editor,
                 const std::function<bool(const Profile&)>& isInUse);
    /// The body if there is one, and else the first part that holds anything.
    void showFullest();

    ProfileDocument& document_;
    QWidget* body_;
};

} // namespace ratescope
