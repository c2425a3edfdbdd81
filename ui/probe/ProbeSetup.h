#pragma once

#include "ui/editors/ProfileDocument.h"

#include <QFrame>

class QCheckBox;
class QLabel;
class QPushButton;
class QVBoxLayout;

namespace ratescope {

/// What a probe will do and its budgets, with whatever must be agreed to before it starts.
class ProbeSetup final : public QFrame {
    Q_OBJECT

public:
    explicit ProbeSetup(ProfileDocument& document);

    /// Offers a Start button, which stays off until every statement is ticked.
    void ask(const std::string& title, const std::vector<std::string>& statements);
    bool isAsking() const { return !buttons_->isHidden(); }
    bool isAgreed(const std::vector<std::string>& statements) const;
    void withdrawQuestion();
    /// The whole job, unless the user chose the request on show.
    Subject subject() const;

Q_SIGNALS:
    void startRequested();
    void cancelled();

private:
    QLabel* title_;
    QCheckBox* onlyShown_;
    QVBoxLayout* boxColumn_;
    QWidget* buttons_;
    QPushButton* start_;
    std::vector<std::string> statements_;
    QList<QCheckBox*> boxes_;
};

} // namespace ratescope
