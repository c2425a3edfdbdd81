#pragma once

#include "core/tune/Confirmation.h"
#include "core/tune/Tune.h"
#include "ui/editors/ProfileDocument.h"
#include "ui/theme/Controls.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTabWidget;

namespace ratescope {

class PlanAnswer;
class ScoreTable;
class TradeOffPlot;
class WorkBar;

/// So that one job always has one plan.
inline constexpr std::uint64_t windowPlanSeed = 1;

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
    AtOnce atOnce() const;
    /// The profile as it is simulated, and what the search found for it.
    const Profile& job() const { return job_; }
    const Tuning& tuning() const { return tuning_; }
    /// Null while there is no result.
    const Trial* choice() const;
    /// Of the choice, within the open profile's budget. Nothing while there is no choice.
    const std::optional<Confirmation>& confirmation() const { return offered_; }

    void showSearching();
    /// The first answer, while the search goes on.
    void showOutlook(Profile job, const Outlook& outlook);
    void showProgress(double done);
    void showTuning(Tuning tuning);
    /// Drops the result, and says why.
    void showNothing(const QString& title, const QString& why, const std::vector<Link>& links = {});

    void setLiveRunUnderWay(bool underWay);
    /// The charts stand under a confirmation only while they show its run.
    void setConfirmedRunOnShow(bool onShow);
    /// Of the confirmation on offer.
    void showPrediction(const Score& predicted);
    void showConfirmation(const Confirmation& confirmation, const Standing& predicted,
                          const std::optional<Standing>& measured);

Q_SIGNALS:
    void searchRequested();
    void stopRequested();
    void choiceChanged();
    /// Another confirmation is on offer, or none.
    void offerChanged();
    void confirmRequested();
    void reportRequested();

private:
    QWidget* makeJobColumn();
    QWidget* makeAnswer();
    QWidget* makeTradeOff();
    QWidget* makeConfirmation(QWidget* liveCharts);
    void showChoice();
    void setSearching(bool searching);
    void updateOffer();
    void updateActions();

    ProfileDocument& document_;
    Profile job_;
    Tuning tuning_;
    std::optional<Confirmation> offered_;
    std::optional<Score> predicted_;
    bool searching_ = false;
    bool liveRunUnderWay_ = false;
    QComboBox* aim_ = nullptr;
    QLineEdit* deadline_ = nullptr;
    QCheckBox* raises_ = nullptr;
    QPushButton* search_ = nullptr;
    QPushButton* report_ = nullptr;
    QPushButton* confirm_ = nullptr;
    WorkBar* progress_;
    TradeOffPlot* plot_;
    ScoreTable* trials_;
    ScoreTable* confirmation_;
    QLabel* confirmed_;
    PlanAnswer* answer_ = nullptr;
    QWidget* evidence_ = nullptr;
    QWidget* liveCharts_;
    EmptyState* nothing_;
    QTabWidget* tabs_;
};

} // namespace ratescope
