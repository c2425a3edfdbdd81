#pragma once

#include "ui/run/RunModel.h"

#include <QAbstractTableModel>

namespace ratescope {

/// The run's attempts as a table, filtered and sorted through a list of row numbers.
class AttemptTableModel final : public QAbstractTableModel {
public:
    enum Column : std::uint8_t {
        Time,
        Call,
        Number,
        Status,
        Latency,
        Next,
        Request,
        Limit,
        Cost,
        ColumnCount
    };
    using Filter = std::function<bool(const Attempt&)>;

    explicit AttemptTableModel(RunModel& run);

    void setFilter(Filter filter);
    Row rowAt(int position) const { return order_[static_cast<std::size_t>(position)]; }
    /// -1 if the filter hides it.
    int positionOf(Row row) const;
    /// About as wide as what the column has to show of this run; empty if that is nothing.
    QString widestText(Column column) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Column -1 is the order in which attempts ended.
    void sort(int column, Qt::SortOrder order) override;

private:
    std::int64_t sortKey(Row row) const;
    bool precedes(Row a, Row b) const;
    std::vector<Row> takeNewRows();
    void rebuild();
    void catchUp();

    RunModel& run_;
    Filter filter_;
    int sortColumn_ = -1;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    std::vector<Row> order_;
    Row seen_ = 0;
    std::size_t settledSeen_ = 0;
};

} // namespace ratescope
