#pragma once

#include "ui/run/AttemptTableModel.h"

#include <QWidget>

class QComboBox;
class QTableView;

namespace ratescope {

/// The table of attempts with its filters. It follows the run until the user scrolls away.
class AttemptTable final : public QWidget {
public:
    explicit AttemptTable(RunModel& run);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeFilter();
    void showSelection();
    void offerRequests();
    /// Shows the columns that the run has words for, as many as fit without scrolling sideways.
    void fitColumns();

    RunModel& run_;
    AttemptTableModel model_;
    QTableView* table_;
    QComboBox* requests_;
    std::optional<std::vector<std::string>> requestsOffered_;
    /// What the columns were last fitted to, so that a width the user has dragged stays.
    std::vector<int> fittedWidths_;
    /// The run came while it was under way. Its last rows may be laid out after it has ended.
    bool cameLive_ = false;
    bool atEnd_ = true;
};

} // namespace ratescope
