#include "ui/sim/ScoreTable.h"

#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace ratescope {
namespace {

constexpr int secondLineRole = Qt::UserRole;
constexpr int warnsRole = Qt::UserRole + 1;

class TwoLineCell final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const auto widthOf = [&](int role) {
            return option.fontMetrics.horizontalAdvance(index.data(role).toString());
        };
        return {std::max(widthOf(Qt::DisplayRole), widthOf(secondLineRole)) + 14, 1};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter->fillRect(option.rect, selected ? theme().tint : theme().surface);
        const auto area = option.rect.adjusted(6, 2, -6, -2);
        const auto side = index.column() == 0 ? Qt::AlignLeft : Qt::AlignRight;
        const auto write = [&](const QString& text, Qt::Alignment place, const QColor& colour) {
            painter->setPen(colour);
            painter->drawText(area, static_cast<int>(side | place),
                              option.fontMetrics.elidedText(text, Qt::ElideRight, area.width()));
        };
        const auto second = index.data(secondLineRole).toString();
        write(index.data().toString(), second.isEmpty() ? Qt::AlignVCenter : Qt::AlignTop,
              index.data(warnsRole).toBool() ? theme().problem : theme().text);
        write(second, Qt::AlignBottom, theme().mutedText);
    }
};

QTableWidgetItem* twoLineItem(const std::string& first, const std::string& second)
{
    auto* item = new QTableWidgetItem(qt(first));
    item->setData(secondLineRole, qt(second));
    item->setData(Qt::AccessibleTextRole, qt(first + ", " + second));
    item->setToolTip(plainTooltip(qt(first + "\n" + second).trimmed()));
    return item;
}

} // namespace

ScoreTable::ScoreTable(const QString& name) : QTableWidget(0, allMeasures.size() + 1)
{
    setObjectName(name);
    setAccessibleName("Scores");
    setItemDelegate(new TwoLineCell(this));
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height() + 4);

    QStringList titles{"Policy"};
    for (const auto measure : allMeasures)
        titles.push_back(qt(titleOf(measure)));
    setHorizontalHeaderLabels(titles);
    auto& header = *horizontalHeader();
    header.setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    horizontalHeaderItem(0)->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header.setHighlightSections(false);
    header.setSectionResizeMode(QHeaderView::ResizeToContents);
    header.setSectionResizeMode(0, QHeaderView::Stretch);
    setStandings({});
}

void ScoreTable::setStandings(std::span<const Standing> standings)
{
    for (int column = 1; column < columnCount(); ++column)
        setColumnHidden(column, column > std::ssize(measuresFor(standings)));
    setRowCount(static_cast<int>(standings.size()));
    for (int row = 0; const auto& [name, score, simulated] : standings) {
        const auto runs = counted(score[Measure::Finish].runs, "run");
        setItem(row, 0, twoLineItem(name, simulated ? "simulated, " + runs : "live"));
        for (int column = 1; const auto measure : allMeasures) {
            const auto spread = score.shown(measure);
            auto* cell = twoLineItem(spread.runs > 0 ? describeValue(measure, spread.typical) : "–",
                                     describeRange(measure, spread));
            cell->setData(warnsRole, measure == Measure::Lost && score.losesCalls());
            setItem(row, column++, cell);
        }
        ++row;
    }
}

void ScoreTable::fitRows(int rows)
{
    setFixedHeight(horizontalHeader()->sizeHint().height() + 2 * frameWidth() +
                   rows * verticalHeader()->defaultSectionSize());
}

} // namespace ratescope
