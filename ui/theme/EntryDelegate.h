#pragma once

#include <QStyledItemDelegate>

namespace ratescope {

/// Paints a list's entry as a title, with a remark to its right and quieter lines under it.
class EntryDelegate final : public QStyledItemDelegate {
public:
    static constexpr int remarkRole = Qt::UserRole + 1;
    /// Lines with line breaks between them.
    static constexpr int detailsRole = Qt::AccessibleDescriptionRole;

    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace ratescope
