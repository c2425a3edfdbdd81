#pragma once

#include "core/sim/Comparison.h"
#include "ui/charts/TimeChart.h"
#include "ui/editors/ProfileDocument.h"
#include "ui/run/RunModel.h"

class QComboBox;
class QLabel;
class QPushButton;
class QVBoxLayout;

namespace ratescope {

class ScoreTable;
class WorkBar;

/// Two to four contenders, with their charts on the same axes and their scores in one table.
class ComparePane final : public QWidget {
    Q_OBJECT

public:
    /// Something a lane can show: a policy to simulate, or a run already made.
    struct Contender {
        QString name;
        /// With neither, it follows the policy in the editor.
        std::optional<Policy> policy;
        std::shared_ptr<RunStore> run;
    };

    explicit ComparePane(ProfileDocument& document);

    /// Offers it in every lane. With `choose`, a lane that is free, or else the last, takes it.
    void offer(Contender contender, bool choose);
    /// Takes a run off offer, unless a lane shows it.
    void withdraw(const RunStore& run);
    void clearLanes();
    /// The policy in the editor, and two that learn.
    void chooseUsualLanes();
    std::vector<Contender> chosen() const;

    void showProgress(double done);
    void showProblem(const QString& problem);
    void showResult(const std::vector<Standing>& standings,
                    const std::vector<std::shared_ptr<RunStore>>& runs);

Q_SIGNALS:
    void choiceChanged();
    void recordingRequested();
    void reportRequested();
    void shown();

protected:
    void showEvent(QShowEvent* /*event*/) override { Q_EMIT shown(); }

private:
    QLayout* makeChoices();
    QLayout* makeVerdictRow();
    void keepCurrentPolicy();
    void rebuildCharts();

    ProfileDocument& document_;
    std::vector<Contender> offered_;
    int kept_ = 0;
    std::array<QComboBox*, mostContenders> lanes_{};
    std::array<RunModel, mostContenders> models_;
    TimeView view_;
    QStringList titles_;
    std::vector<std::unique_ptr<TimeChart>> charts_;
    QComboBox* chartKind_;
    QVBoxLayout* chartColumn_;
    ScoreTable* table_;
    QLabel* verdict_;
    WorkBar* progress_;
    QPushButton* use_ = nullptr;
};

} // namespace ratescope
