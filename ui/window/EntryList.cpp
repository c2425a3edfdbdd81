#include "ui/window/EntryList.h"

#include "ui/theme/EntryDelegate.h"
#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QAction>
#include <QApplication>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QShortcut>

namespace ratescope {
namespace {

constexpr int pathRole = Qt::UserRole;
constexpr int subtitleRole = EntryDelegate::detailsRole;

void setStretch(QWidget& widget, int stretch)
{
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    policy.setHorizontalStretch(stretch);
    widget.setSizePolicy(policy);
}

} // namespace

EntryList::EntryList(const QString& name, QString emptyText)
    : emptyText_(std::move(emptyText)), top_(new QHBoxLayout), search_(new QLineEdit),
      list_(new QListWidget), footer_(paragraph({}, TextRole::Muted))
{
    search_->setObjectName(name + " search");
    search_->setAccessibleName("Search " + name);
    search_->setPlaceholderText("Search");
    // As high as the buttons that some lists have beside it.
    search_->setMinimumHeight(fontMetrics().height() + 11);
    list_->setObjectName(name + " list");
    list_->setAccessibleName(name);
    list_->setItemDelegate(new EntryDelegate(list_));
    list_->setMouseTracking(true);
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    footer_->setObjectName(name + " footer");

    setStretch(*this, 2);
    top_->addWidget(search_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(plainLabel(name, TextRole::Figure));
    column->addLayout(top_);
    column->addWidget(list_);
    column->addWidget(footer_);

    const auto choose = [this] {
        if (const auto* item = list_->currentItem())
            Q_EMIT chosen(item->data(pathRole).toString());
    };
    connect(search_, &QLineEdit::textChanged, this, &EntryList::filter);
    connect(list_, &QListWidget::itemPressed, this, [this] { tickedBefore_ = ticked(); });
    connect(list_, &QListWidget::itemClicked, this, [this, choose] {
        if (ticked() == tickedBefore_)
            choose();
    });
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* focus) {
        if (focus == list_ && !list_->currentItem())
            list_->setCurrentRow(0, QItemSelectionModel::NoUpdate);
    });
    (new QShortcut(Qt::Key_Return, list_, choose, Qt::WidgetShortcut))
        ->setKeys({Qt::Key_Return, Qt::Key_Enter});
    connect(search_, &QLineEdit::returnPressed, this, &EntryList::focusFirstMatch);
    new QShortcut(
        Qt::Key_Down, search_, [this] { focusFirstMatch(); }, Qt::WidgetShortcut);
}

void EntryList::setEntries(const std::vector<Entry>& entries, const QString& footer)
{
    const auto current =
        list_->currentItem() ? list_->currentItem()->data(pathRole).toString() : QString();
    const auto tickedPaths = ticked();
    list_->clear();
    for (const auto& entry : entries) {
        auto* item = new QListWidgetItem(entry.title, list_);
        item->setData(subtitleRole, entry.subtitle);
        item->setData(pathRole, entry.path);
        item->setData(EntryDelegate::remarkRole, entry.remark);
        if (tickable_)
            item->setCheckState(tickedPaths.contains(entry.path) ? Qt::Checked : Qt::Unchecked);
        item->setToolTip(plainTooltip(entry.title + '\n' + entry.subtitle.left(600)));
    }
    footer_->setText(entries.empty() ? emptyText_ : footer);
    markCurrent(current);
    filter();
}

void EntryList::markCurrent(const QString& path)
{
    const auto found =
        list_->model()->match(list_->model()->index(0, 0), pathRole, path, 1, Qt::MatchExactly);
    list_->setCurrentIndex(found.value(0));
}

void EntryList::addButton(const Link& link)
{
    top_->addWidget(buttonFor(link));
}

void EntryList::setTickable()
{
    tickable_ = true;
    setStretch(*this, 3);
}

QStringList EntryList::ticked() const
{
    QStringList paths;
    for (int row = 0; row < list_->count(); ++row) {
        if (const auto* item = list_->item(row); item->checkState() == Qt::Checked)
            paths.push_back(item->data(pathRole).toString());
    }
    return paths;
}

void EntryList::addEntryAction(const QString& text, const QKeySequence& shortcut,
                               const std::function<void(const QString&)>& action)
{
    auto* entryAction = list_->addAction(text, shortcut, this, [this, action] {
        if (const auto* item = list_->currentItem())
            action(item->data(pathRole).toString());
    });
    entryAction->setShortcutContext(Qt::WidgetShortcut);
}

void EntryList::focusFirstMatch()
{
    for (int row = 0; row < list_->count(); ++row) {
        if (list_->isRowHidden(row))
            continue;
        list_->setCurrentRow(row);
        return list_->setFocus();
    }
}

void EntryList::filter()
{
    // Not sooner, since looking up its icon would slow the launch.
    if (!search_->text().isEmpty())
        search_->setClearButtonEnabled(true);
    const auto words = search_->text().split(' ', Qt::SkipEmptyParts);
    for (int row = 0; row < list_->count(); ++row) {
        auto* item = list_->item(row);
        const auto text = item->text() + ' ' + item->data(subtitleRole).toString() + ' ' +
                          item->data(EntryDelegate::remarkRole).toString();
        item->setHidden(!std::ranges::all_of(
            words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); }));
    }
}

} // namespace ratescope
