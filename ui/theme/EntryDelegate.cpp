#include "ui/theme/EntryDelegate.h"

#include "ui/theme/Controls.h"
#include "ui/theme/Theme.h"

#include <QPainter>

namespace ratescope {
namespace {

constexpr int entryPadding = 6;

QStringList detailsOfEntry(const QModelIndex& index)
{
    return index.data(EntryDelegate::detailsRole).toString().split('\n');
}

} // namespace

QSize EntryDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const auto lines = 1 + static_cast<int>(detailsOfEntry(index).size());
    return {1, (option.fontMetrics.height() + 2) * lines + 2 * entryPadding};
}

void EntryDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const
{
    painter->save();
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(theme().accent)
                                                                  : QPen(Qt::NoPen));
    painter->setBrush(selected                                         ? theme().tint
                      : option.state.testFlag(QStyle::State_MouseOver) ? theme().window
                                                                       : theme().surface);
    painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);

    auto line = option.rect.adjusted(gap, entryPadding, -gap, 0);
    line.setHeight(option.fontMetrics.height() + 2);
    if (index.data(Qt::CheckStateRole).isValid()) {
        auto box = option;
        initStyleOption(&box, index);
        const auto* style = option.widget->style();
        box.rect =
            style->subElementRect(QStyle::SE_ItemViewItemCheckIndicator, &box, option.widget);
        box.state |= box.checkState == Qt::Checked ? QStyle::State_On : QStyle::State_Off;
        style->drawPrimitive(QStyle::PE_IndicatorItemViewItemCheck, &box, painter, option.widget);
        line.setLeft(box.rect.right() + gap);
    }
    const auto write = [&](const QString& text, const QRect& area, Qt::AlignmentFlag side) {
        painter->drawText(area, static_cast<int>(side | Qt::AlignVCenter | Qt::TextSingleLine),
                          painter->fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
    };
    const auto remark = index.data(remarkRole).toString();
    painter->setPen(theme().mutedText);
    write(remark, line, Qt::AlignRight);
    for (int number = 1; const auto& detail : detailsOfEntry(index))
        write(detail, line.translated(0, number++ * line.height()), Qt::AlignLeft);

    auto strong = option.font;
    strong.setWeight(QFont::DemiBold);
    painter->setFont(strong);
    painter->setPen(theme().text);
    write(index.data().toString(),
          line.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(remark + " "), 0),
          Qt::AlignLeft);
    painter->restore();
}

} // namespace ratescope
