#include "ui/run/AttemptTable.h"

#include "core/base/Text.h"
#include "ui/theme/PlainText.h"

#include <QComboBox>
#include <QEvent>
#include <QHeaderView>
#include <QScrollBar>
#include <QTabWidget>
#include <QTableView>
#include <QVBoxLayout>

namespace ratescope {

AttemptTable::AttemptTable(RunModel& run)
    : run_(run), model_(run), table_(new QTableView), requests_(new QComboBox)
{
    table_->setObjectName("attemptTable");
    table_->setAccessibleName("Attempts");
    table_->setModel(&model_);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setShowGrid(false);
    table_->setWordWrap(false);
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setMinimumSectionSize(1);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);

    auto* header = table_->horizontalHeader();
    header->setHighlightSections(false);
    header->setStretchLastSection(true);
    header->setMinimumSectionSize(1);
    header->setSortIndicator(-1, Qt::AscendingOrder);
    header->setSortIndicatorClearable(true);
    table_->setSortingEnabled(true);
    table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table_->viewport()->installEventFilter(this);

    using Column = AttemptTableModel::Column;
    for (const auto& [moved, before] : {std::pair(Column::Request, Column::Status),
                                        {Column::Limit, Column::Latency},
                                        {Column::Cost, Column::Latency}})
        header->moveSection(header->visualIndex(moved), header->visualIndex(before));

    requests_->setObjectName("requestFilter");
    requests_->setAccessibleName("Show request");
    requests_->setToolTip("Narrows the table, the summary and the findings to one request");
    constexpr int lettersOfRequest = 14;
    requests_->setMinimumContentsLength(lettersOfRequest);
    requests_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(requests_, &QComboBox::activated, this, [this](int index) {
        run_.chooseRequest(
            index > 0 ? run_.store().names().requests[static_cast<std::size_t>(index - 1)] : "");
    });
    auto* filters = new QWidget;
    auto* filterRow = new QHBoxLayout(filters);
    filterRow->setContentsMargins({});
    filterRow->addWidget(requests_);
    filterRow->addWidget(makeFilter());

    auto* tabs = new QTabWidget;
    tabs->addTab(table_, "Attempts");
    tabs->setCornerWidget(filters);
    tabs->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(tabs);

    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!selected.isEmpty())
                    run_.select(model_.rowAt(selected.first().top()));
            });
    connect(&run_, &RunModel::selectionChanged, this, &AttemptTable::showSelection);
    connect(&model_, &QAbstractItemModel::modelReset, this, &AttemptTable::showSelection);
    connect(&run_, &RunModel::replaced, this, [this] {
        atEnd_ = true;
        cameLive_ = run_.isUnderWay();
    });
    for (const auto signal : {&RunModel::replaced, &RunModel::grew}) {
        connect(&run_, signal, this, &AttemptTable::offerRequests);
        connect(&run_, signal, this, &AttemptTable::fitColumns);
    }
    offerRequests();
    fitColumns();

    auto* bar = table_->verticalScrollBar();
    connect(bar, &QScrollBar::valueChanged, this,
            [this, bar](int value) { atEnd_ = value == bar->maximum(); });
    connect(bar, &QScrollBar::rangeChanged, this, [this, bar] {
        if (atEnd_ && cameLive_ && !run_.selection())
            bar->setValue(bar->maximum());
    });
}

QWidget* AttemptTable::makeFilter()
{
    static const std::array<std::pair<const char*, AttemptTableModel::Filter>, 5> filters{{
        {"All", nullptr},
        {"Throttled", [](const Attempt& a) { return a.outcome == Outcome::Throttled; }},
        {"Errors", [](const Attempt& a) { return a.outcome >= Outcome::Transient; }},
        {"Retried", [](const Attempt& a) { return isRetry(a.reason); }},
        {"Lost calls", [](const Attempt& a) { return losesCall(a.reason); }},
    }};
    auto* choice = new QComboBox;
    choice->setObjectName("attemptFilter");
    choice->setAccessibleName("Show attempts");
    for (const auto& filter : filters)
        choice->addItem(filter.first);
    connect(choice, &QComboBox::currentIndexChanged, this, [this](int index) {
        model_.setFilter(filters[static_cast<std::size_t>(index)].second);
    });
    return choice;
}

void AttemptTable::offerRequests()
{
    const auto& requests = run_.store().names().requests;
    if (requestsOffered_ == requests)
        return;
    requestsOffered_ = requests;
    requests_->clear();
    requests_->addItem("All requests");
    for (const auto& request : requests)
        requests_->addItem(qt(printable(request)));
    const auto chosen = run_.request();
    requests_->setCurrentIndex(chosen ? static_cast<int>(*chosen) + 1 : 0);
    requests_->setVisible(!requests.empty());
}

void AttemptTable::fitColumns()
{
    constexpr int padding = 12;
    using Column = AttemptTableModel::Column;
    std::vector<int> widths(Column::ColumnCount);
    int spare = table_->viewport()->width();
    // By how much each is needed. The pane of the selected attempt has all that is left out.
    constexpr std::array columns{Column::Time,  Column::Call,   Column::Status,
                                 Column::Next,  Column::Number, Column::Request,
                                 Column::Limit, Column::Cost,   Column::Latency};
    for (const auto column : columns) {
        const auto sample = model_.widestText(column);
        const auto title = model_.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        const int width = std::max(fontMetrics().horizontalAdvance(sample),
                                   fontMetrics().horizontalAdvance(title)) +
                          padding;
        if (!sample.isEmpty() && (width <= spare || column == Column::Status)) {
            widths[column] = width;
            spare -= width;
        }
    }
    if (std::exchange(fittedWidths_, widths) == widths)
        return;
    for (const auto column : columns) {
        table_->setColumnHidden(column, widths[column] == 0);
        table_->setColumnWidth(column, widths[column]);
    }
}

bool AttemptTable::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        fitColumns();
    return false;
}

void AttemptTable::showSelection()
{
    const int position = run_.selection() ? model_.positionOf(*run_.selection()) : -1;
    if (position < 0)
        return table_->clearSelection();
    table_->selectRow(position);
    table_->scrollTo(model_.index(position, 0));
}

} // namespace ratescope
