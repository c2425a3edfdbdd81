#pragma once

#include <QDialog>

namespace ratescope {

/// Shows generated code, a tab to a language, to be read and then copied or saved.
class CodeDialog final : public QDialog {
    Q_OBJECT

public:
    /// A title and its code.
    using Pages = std::vector<std::pair<QString, QString>>;

    CodeDialog(QWidget* parent, const Pages& pages, int first);

Q_SIGNALS:
    void saveRequested(int page);
};

} // namespace ratescope
