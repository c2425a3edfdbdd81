#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;

namespace ratescope {

/// The job's requests, with the name and share of the one on show, and the job's rows.
class RequestList final : public QWidget {
    Q_OBJECT

public:
    explicit RequestList(ProfileDocument& document);

    void add();
    void duplicate();
    void remove();
    void rename();
    /// The variables that the rows give, or nothing if there are no rows.
    void showColumns(const std::optional<VariableNames>& columns);
    void showRowProblem(const QString& problem);

Q_SIGNALS:
    /// The new request still needs its URL.
    void added();

private:
    /// Throws InputError.
    using Typing = std::function<void(Request&, const QString& text)>;

    QLayout* makeHeading();
    QLayout* makeFields();
    void insert(const QString& what, const Request& request);
    void connectTyping(QLineEdit& input, const Typing& apply);
    void setProblem(QLineEdit* input, const QString& problem = {});
    void refresh();
    void listRequests();

    ProfileDocument& document_;
    QListWidget* list_;
    QLineEdit* name_;
    QLineEdit* share_;
    QLabel* part_;
    QLabel* problem_;
    QLabel* columns_;
    QWidget* removing_ = nullptr;
    /// The input whose text could not be applied.
    QLineEdit* invalid_ = nullptr;
    /// The name and share that the request kept then.
    std::pair<std::string, std::uint32_t> kept_;
    /// What the user is typing must not be rewritten under their hands.
    QLineEdit* typingIn_ = nullptr;
};

} // namespace ratescope
