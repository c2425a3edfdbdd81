#pragma once

#include "ui/editors/CodeView.h"

class QComboBox;
class QLabel;

namespace ratescope {

/// Shows generated code in the language of one's choice, to be read and then copied or saved.
class CodePane final : public QWidget {
    Q_OBJECT

public:
    explicit CodePane(const QStringList& languages);

    int language() const;
    void setLanguage(int language);
    void showCode(std::string_view code, CodeView::Language colours, const QString& about);
    void showProblem(const QString& problem) { showCode({}, CodeView::Language::Plain, problem); }

Q_SIGNALS:
    /// It has come on show, or the language has changed.
    void codeWanted();
    void saveRequested();

protected:
    void showEvent(QShowEvent* /*event*/) override { Q_EMIT codeWanted(); }

private:
    QComboBox* language_;
    QLabel* about_;
    CodeView* view_;
};

} // namespace ratescope
