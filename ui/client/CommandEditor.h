#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;

namespace ratescope {

/// The user's own program, and the folder to run it in. It is saved nowhere, so that no file can
/// bring a command.
class CommandEditor final : public QWidget {
    Q_OBJECT

public:
    /// Its inputs are called `name` + "Command" and + "Folder".
    explicit CommandEditor(const QString& name);

    /// Split as a shell would. Throws an InputError for what only a shell could do.
    QStringList words() const;
    /// Empty for the working folder.
    QString folder() const;
    /// Beside the field, until it is edited.
    void showProblem(const QString& problem);

Q_SIGNALS:
    void returnPressed();

private:
    QLineEdit* command_;
    QLineEdit* folder_;
    QLabel* problem_;
};

} // namespace ratescope
