#pragma once

#include "ui/run/AttemptTableModel.h"

#include <QWidget>

class QTableView;

namespace ratescope {

/// The table of attempts with its filter. It follows the run until the user scrolls away.
class AttemptTable final : public QWidget {
public:
    explicit AttemptTable(RunModel& run);

private:
    QWidget* makeFilter();
    void showSelection();

    RunModel& run_;
    AttemptTableModel model_;
    QTableView* table_;
    bool atEnd_ = true;
};

} // namespace ratescope
