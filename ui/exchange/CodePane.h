#pragma once

#include <QWidget>

class QComboBox;
class QLabel;
class QPlainTextEdit;

namespace ratescope {

/// Shows generated code in the language of one's choice, to be read and then copied or saved.
class CodePane final : public QWidget {
    Q_OBJECT

public:
    explicit CodePane(const QStringList& languages);

    int language() const;
    void setLanguage(int language);
    void showCode(const QString& code, const QString& about);
    void showProblem(const QString& problem) { showCode({}, problem); }

Q_SIGNALS:
    /// It has come on show, or the language has changed.
    void codeWanted();
    void copyRequested();
    void saveRequested();

protected:
    void showEvent(QShowEvent* /*event*/) override { Q_EMIT codeWanted(); }

private:
    QComboBox* language_;
    QLabel* about_;
    QPlainTextEdit* view_;
};

} // namespace ratescope
