#pragma once

#include "core/tune/Tune.h"
#include "ui/editors/ProfileDocument.h"
#include "ui/theme/Controls.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTabWidget;

namespace ratescope {

class ScoreTable;
class TradeOffPlot;
class WorkBar;

/// The job and its goal; the answer that a search found; and, in tabs, the evidence for it.
class PlanPage final : public QWidget {
    Q_OBJECT

public:
    /// The tabs that others fill.
    struct Panes {
        QWidget* comparison;
        QWidget* liveCharts;
        QWidget* code;
    };

    PlanPage(ProfileDocument& document, const Panes& panes);

    void showTradeOff();

    /// Throws InputError.
    Goal goal() const;
    /// Null while there is no result.
    const Trial* choice() const;

    void showSearching();
    void showProgress(double done);
    void showTuning(Tuning tuning);
    /// Drops the result, and says why.
    void showNothing(const QString& title, const QString& why, const std::vector<Link>& links = {});

    void setLiveRunUnderWay(bool underWay);
    void showConfirmation(const Standing& predicted, const std::optional<Standing>& measured);

Q_SIGNALS:
    void searchRequested();
    void stopRequested();
    void choiceChanged();
    void confirmRequested();

private:
    QWidget* makeJobColumn();
    QWidget* makeAnswer();
    QWidget* makeTradeOff();
    QWidget* makeConfirmation(QWidget* liveCharts);
    void showChoice();
    void setSearching(bool searching);
    void hideConfirmation();
    void updateActions();

    ProfileDocument& document_;
    Tuning tuning_;
    bool searching_ = false;
    bool liveRunUnderWay_ = false;
    QComboBox* aim_ = nullptr;
    QLineEdit* deadline_ = nullptr;
    QPushButton* search_ = nullptr;
    QPushButton* confirm_ = nullptr;
    WorkBar* progress_;
    TradeOffPlot* plot_;
    ScoreTable* trials_;
    ScoreTable* confirmation_;
    QLabel* verdict_;
    QLabel* confirmed_;
    QLabel* finish_;
    QLabel* policy_;
    QWidget* answer_ = nullptr;
    QWidget* evidence_ = nullptr;
    QWidget* liveCharts_;
    EmptyState* nothing_;
    QTabWidget* tabs_;
};

} // namespace ratescope
