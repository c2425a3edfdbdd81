#pragma once

#include "core/tune/Tune.h"
#include "ui/editors/ProfileDocument.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace ratescope {

class ScoreTable;
class TradeOffPlot;
class WorkBar;

/// Takes a goal, shows what a search found, and offers to apply and confirm the choice.
class TuneDialog final : public QDialog {
    Q_OBJECT

public:
    TuneDialog(ProfileDocument& document, QWidget* parent);

    /// Throws InputError.
    Goal goal() const;
    /// Null while there is no result.
    const Trial* choice() const;

    void showSearching();
    void showProgress(double done);
    void showTuning(Tuning tuning);
    /// Drops the result, and says why.
    void showNothing(const QString& why);

    void setLiveRunUnderWay(bool underWay);
    void showConfirmation(const Standing& predicted, const std::optional<Standing>& measured);

Q_SIGNALS:
    void searchRequested();
    void stopRequested();
    void applyRequested();
    void confirmRequested();

private:
    QLayout* makeGoalRow();
    QLayout* makeActionRow();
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
    QPushButton* apply_ = nullptr;
    QPushButton* confirm_ = nullptr;
    WorkBar* progress_;
    TradeOffPlot* plot_;
    ScoreTable* trials_;
    ScoreTable* confirmation_;
    QLabel* verdict_;
    QLabel* confirmed_;
};

} // namespace ratescope
