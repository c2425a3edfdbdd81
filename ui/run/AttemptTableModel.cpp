#include "ui/run/AttemptTableModel.h"

#include "core/attempts/Wording.h"
#include "core/base/Units.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Symbols.h"
#include "ui/theme/Theme.h"

#include <QGuiApplication>

#include <boost/sort/spreadsort/integer_sort.hpp>

#include <bit>

namespace ratescope {
namespace {

std::string cellText(const Attempt& attempt, const RunNames& names, int column)
{
    switch (column) {
    case AttemptTableModel::Time:
        return QString::number(toSeconds(attempt.sent), 'f', 3).toStdString() + " s";
    case AttemptTableModel::Call: return grouped(attempt.call);
    case AttemptTableModel::Number:
        return std::to_string(attempt.number) + (attempt.cause == Cause::Policy     ? ""
                                                 : attempt.cause == Cause::Redirect ? " hop"
                                                                                    : " copy");
    case AttemptTableModel::Status: return describeResult(attempt);
    case AttemptTableModel::Latency: return describeDuration(attempt.latency);
    case AttemptTableModel::Request: return printable(names.requestOf(attempt));
    case AttemptTableModel::Limit: return printable(names.limitThatRefused(attempt));
    case AttemptTableModel::Cost: return describeCosts(names.costsOf(attempt));
    default: return describeNext(attempt);
    }
}

/// Cut to a length that leaves room for other columns.
QString longestOf(const std::vector<std::string>& names)
{
    constexpr int mostLetters = 18;
    return names.empty() ? ""
                         : qt(std::ranges::max(names, {}, &std::string::size)).left(mostLetters);
}

} // namespace

AttemptTableModel::AttemptTableModel(RunModel& run) : run_(run)
{
    connect(&run_, &RunModel::replaced, this, &AttemptTableModel::rebuild);
    connect(&run_, &RunModel::requestChanged, this, &AttemptTableModel::rebuild);
    connect(&run_, &RunModel::grew, this, &AttemptTableModel::catchUp);
}

void AttemptTableModel::setFilter(Filter filter)
{
    filter_ = std::move(filter);
    rebuild();
}

int AttemptTableModel::positionOf(Row row) const
{
    const auto found =
        std::ranges::lower_bound(order_, row, [this](Row a, Row b) { return precedes(a, b); });
    return found != order_.end() && *found == row ? static_cast<int>(found - order_.begin()) : -1;
}

QString AttemptTableModel::widestText(Column column) const
{
    const auto run = run_.wholeRun();
    const auto& summary = run->summary();
    const auto& totals = summary.totals;
    const auto& names = run->names();
    switch (column) {
    case Time: return QString::number(std::max(toSeconds(summary.elapsed), 10.0), 'f', 3) + " s";
    case Call: return qt(grouped(summary.progress.calls()));
    case Number: return totals.attempts > totals.calls + totals.retries ? "0 copy" : "00";
    // The letters before it stand for the symbol.
    case Status: return totals.statuses.contains(0) ? "00 connection dropped" : "00 000";
    case Latency: return "00.0 ms";
    case Request: return longestOf(names.requests);
    case Limit: return names.tellsLimits() ? longestOf(names.limits) : "";
    case Cost: return names.units.empty() ? "" : "0,000 " + longestOf(names.units);
    default: return "wait 000 ms (hint)";
    }
}

int AttemptTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(order_.size());
}

int AttemptTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant AttemptTableModel::data(const QModelIndex& index, int role) const
{
    const auto& attempt = run_.store().rows()[rowAt(index.row())];
    const auto& names = run_.store().names();
    if (role == Qt::DisplayRole)
        return qt(cellText(attempt, names, index.column()));
    if (role == Qt::DecorationRole && index.column() == Status)
        return symbolPixmap(symbolOf(attempt.outcome), 8, qApp->devicePixelRatio());
    if (role == Qt::ForegroundRole && index.column() == Next && losesCall(attempt.reason))
        return theme().problem;
    if (role == Qt::ToolTipRole)
        return plainTooltip(qt(explainAttempt(attempt, names)));
    if (role == Qt::TextAlignmentRole)
        return headerData(index.column(), Qt::Horizontal, role);
    return {};
}

QVariant AttemptTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    constexpr auto titles =
        names("Sent", "Call", "#", "Status", "Latency", "Next", "Request", "Limit", "Cost");
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return qt(titles[static_cast<std::size_t>(section)]);
    if (role == Qt::TextAlignmentRole)
        return (Qt::AlignVCenter | (section < Number    ? Qt::AlignRight
                                    : section == Number ? Qt::AlignHCenter
                                                        : Qt::AlignLeft))
            .toInt();
    return {};
}

void AttemptTableModel::sort(int column, Qt::SortOrder order)
{
    sortColumn_ = column;
    sortOrder_ = order;
    rebuild();
}

std::int64_t AttemptTableModel::sortKey(Row row) const
{
    const auto& attempt = run_.store().rows()[row];
    const std::array<std::int64_t, ColumnCount> keys{
        attempt.sent.time_since_epoch().count(), attempt.call, attempt.number,
        attempt.status * 256 + static_cast<int>(attempt.fault), attempt.latency.count(),
        attempt.wait ? (*attempt.wait).count() : -1 - static_cast<int>(attempt.reason),
        attempt.request, attempt.refusedBy,
        // Floats that are not negative stand in the order of their bits.
        std::bit_cast<std::int32_t>(attempt.costs.front())};
    const auto key = keys[static_cast<std::size_t>(sortColumn_)];
    return sortOrder_ == Qt::AscendingOrder ? key : -key;
}

bool AttemptTableModel::precedes(Row a, Row b) const
{
    return sortColumn_ < 0 ? a < b : std::pair(sortKey(a), a) < std::pair(sortKey(b), b);
}

std::vector<Row> AttemptTableModel::takeNewRows()
{
    std::vector<Row> added;
    const auto request = run_.request();
    const auto& rows = run_.store().rows();
    // A filter may have hidden an attempt while it was undecided.
    for (const auto& settled = run_.store().settledRows(); settledSeen_ < settled.size();
         ++settledSeen_) {
        if (const auto row = settled[settledSeen_];
            row < seen_ && filter_ && filter_(rows[row]) && positionOf(row) < 0)
            added.push_back(row);
    }
    std::ranges::sort(added);
    for (; seen_ < rows.size(); ++seen_) {
        if ((!request || rows[seen_].request == *request) && (!filter_ || filter_(rows[seen_])))
            added.push_back(seen_);
    }
    if (sortColumn_ < 0)
        return added;
    // Sorting keys that lie side by side is several times quicker than looking each one up.
    std::vector<std::pair<std::int64_t, Row>> keyed;
    keyed.reserve(added.size());
    for (const auto row : added)
        keyed.emplace_back(sortKey(row), row);
    // A radix sort, so that the cost grows only as the run does.
    boost::sort::spreadsort::integer_sort(
        keyed.begin(), keyed.end(),
        [](const auto& entry, unsigned bits) { return entry.first >> bits; }, std::less());
    std::ranges::transform(keyed, added.begin(), [](const auto& entry) { return entry.second; });
    return added;
}

void AttemptTableModel::rebuild()
{
    beginResetModel();
    seen_ = 0;
    settledSeen_ = run_.store().settledRows().size();
    order_ = takeNewRows();
    endResetModel();
}

void AttemptTableModel::catchUp()
{
    if (settledSeen_ < run_.store().settledRows().size()) {
        if (sortColumn_ == Next)
            return rebuild();
        if (rowCount() > 0)
            Q_EMIT dataChanged(index(0, Next), index(rowCount() - 1, Next));
    }
    const auto added = takeNewRows();
    if (added.empty())
        return;
    const auto before = rowCount();
    beginInsertRows({}, before, before + static_cast<int>(added.size()) - 1);
    order_.insert(order_.end(), added.begin(), added.end());
    endInsertRows();
    if (before == 0 || precedes(rowAt(before - 1), added.front()))
        return;

    Q_EMIT layoutAboutToBeChanged();
    const auto held = persistentIndexList();
    std::vector<Row> heldRows;
    for (const auto& index : held)
        heldRows.push_back(rowAt(index.row()));
    std::inplace_merge(order_.begin(), order_.begin() + before, order_.end(),
                       [this](Row a, Row b) { return precedes(a, b); });
    for (qsizetype at = 0; at < held.size(); ++at)
        changePersistentIndex(
            held[at], index(positionOf(heldRows[static_cast<std::size_t>(at)]), held[at].column()));
    Q_EMIT layoutChanged();
}

} // namespace ratescope
