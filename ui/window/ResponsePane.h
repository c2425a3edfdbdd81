#pragma once

#include "core/attempts/Attempt.h"
#include "core/attempts/AttemptDetail.h"
#include "ui/theme/Controls.h"

#include <QStackedWidget>

class QTabBar;

namespace ratescope {

class CodeView;

/// What Send once got back: the status, the quotas that it advertised, its body and its headers.
class ResponsePane final : public QStackedWidget {
public:
    ResponsePane();

    void showNothing();
    void showWaiting();
    void showResponse(const Attempt& attempt, const AttemptDetail& detail, const Signals& read);

private:
    QWidget* makeResponse();
    void showPart();

    EmptyState* nothing_;
    QLabel* symbol_;
    QLabel* status_;
    QLabel* measures_;
    QLabel* source_;
    QLabel* advertised_;
    QTabBar* parts_;
    CodeView* view_;
    AttemptDetail detail_;
};

} // namespace ratescope
