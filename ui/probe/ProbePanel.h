#pragma once

#include "core/probe/ProbeResult.h"
#include "ui/run/RunModel.h"

#include <QFrame>

class QLabel;
class QProgressBar;
class QTextBrowser;
class QToolButton;

namespace ratescope {

class CandidateList;

/// The answer so far, the models still standing and, while a probe runs, its use of the budgets.
class ProbePanel final : public QFrame {
    Q_OBJECT

public:
    explicit ProbePanel(RunModel& run);

    void showWorking(const QString& text);
    void showResult(const ProbeResult& result);

Q_SIGNALS:
    void closeRequested();
    void adopted(const ratescope::Limits& limits);

private:
    /// How much of one budget is used.
    struct Meter {
        QLabel* title;
        QProgressBar* bar;
        QLabel* figure;

        void show(double share, const std::string& used, const std::string& most) const;
        void setVisible(bool visible) const;
    };

    QWidget* makeMeters();
    void showBudgets();
    void showScarcestCost(const ProbeExtent& extent);

    RunModel& run_;
    QLabel* headline_;
    QTextBrowser* details_;
    CandidateList* candidates_;
    QWidget* meters_;
    QWidget* close_;
    QToolButton* adopt_;
    QLabel* activity_;
    Meter requests_{};
    Meter refusals_{};
    Meter time_{};
    Meter cost_{};
};

} // namespace ratescope
