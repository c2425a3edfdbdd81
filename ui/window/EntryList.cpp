#include "ui/window/EntryList.h"

#include "ui/theme/PlainText.h"
#include "ui/theme/Theme.h"

#include <QAction>
#include <QApplication>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QShortcut>
#include <QStyledItemDelegate>
#include <QToolButton>

namespace ratescope {
namespace {

constexpr int pathRole = Qt::UserRole;
constexpr int subtitleRole = Qt::AccessibleDescriptionRole;

class TwoLineDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {1, option.fontMetrics.height() * 2 + 6};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        if (selected || option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus))
            painter->fillRect(option.rect, selected ? theme().accent : theme().grid);
        const auto area = option.rect.adjusted(6, 3, -6, -3);
        const auto write = [&](int role, Qt::Alignment alignment, const QColor& colour) {
            painter->setPen(selected ? theme().onAccent : colour);
            painter->drawText(area, static_cast<int>(alignment.toInt()) | Qt::TextSingleLine,
                              option.fontMetrics.elidedText(index.data(role).toString(),
                                                            Qt::ElideRight, area.width()));
        };
        write(Qt::DisplayRole, Qt::AlignTop, theme().text);
        write(subtitleRole, Qt::AlignBottom, theme().mutedText);
    }
};

} // namespace

EntryList::EntryList(const QString& name, QString emptyText)
    : emptyText_(std::move(emptyText)), top_(new QHBoxLayout), search_(new QLineEdit),
      list_(new QListWidget), footer_(paragraph({}, TextRole::Muted))
{
    search_->setObjectName(name + " search");
    search_->setAccessibleName("Search " + name);
    search_->setPlaceholderText("Search");
    list_->setObjectName(name + " list");
    list_->setAccessibleName(name);
    list_->setItemDelegate(new TwoLineDelegate(list_));
    list_->setUniformItemSizes(true);
    list_->setMouseTracking(true);
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    footer_->setObjectName(name + " footer");

    top_->setSpacing(3);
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
    connect(list_, &QListWidget::itemClicked, this, choose);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* focus) {
        if (focus == list_ && !list_->currentItem())
            list_->setCurrentRow(0, QItemSelectionModel::NoUpdate);
    });
    (new QShortcut(Qt::Key_Return, list_, choose, Qt::WidgetShortcut))
        ->setKeys({Qt::Key_Return, Qt::Key_Enter, Qt::Key_Space});
}

void EntryList::setEntries(const std::vector<Entry>& entries, const QString& footer)
{
    const auto current =
        list_->currentItem() ? list_->currentItem()->data(pathRole).toString() : QString();
    list_->clear();
    for (const auto& entry : entries) {
        auto* item = new QListWidgetItem(entry.title, list_);
        item->setData(subtitleRole, entry.subtitle);
        item->setData(pathRole, entry.path);
        item->setToolTip(plainTooltip(entry.title + '\n' + entry.subtitle.left(600)));
    }
    footer_->setText(entries.empty() ? emptyText_ : footer);
    footer_->setVisible(!footer_->text().isEmpty());
    markCurrent(current);
    filter();
}

void EntryList::markCurrent(const QString& path)
{
    const auto found =
        list_->model()->match(list_->model()->index(0, 0), pathRole, path, 1, Qt::MatchExactly);
    list_->setCurrentIndex(found.value(0));
}

void EntryList::addButton(const QString& text, const std::function<void()>& action)
{
    auto* button = new QToolButton;
    button->setObjectName(text);
    button->setText(text);
    connect(button, &QToolButton::clicked, this, action);
    top_->addWidget(button);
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

void EntryList::filter()
{
    // Not sooner, since looking up its icon would slow the launch.
    if (!search_->text().isEmpty())
        search_->setClearButtonEnabled(true);
    const auto words = search_->text().split(' ', Qt::SkipEmptyParts);
    for (int row = 0; row < list_->count(); ++row) {
        auto* item = list_->item(row);
        const auto text = item->text() + ' ' + item->data(subtitleRole).toString();
        item->setHidden(!std::ranges::all_of(
            words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); }));
    }
}

} // namespace ratescope
