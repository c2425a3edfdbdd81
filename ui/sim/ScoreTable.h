#pragma once

#include "core/sim/Comparison.h"

#include <QTableWidget>

namespace ratescope {

/// A row for each standing: the typical value of each measure, and under it the range over the
/// runs.
class ScoreTable final : public QTableWidget {
public:
    explicit ScoreTable(const QString& name);

    void setStandings(std::span<const Standing> standings);
    /// Makes it exactly tall enough for this many.
    void fitRows(int rows);
};

} // namespace ratescope
