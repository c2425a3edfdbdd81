#include "ui/charts/MarkLayer.h"

#include <QPaintEngine>
#include <QPainter>

namespace ratescope {
namespace {

/// Both are premultiplied. Two channels are scaled in one multiplication.
QRgb over(QRgb top, QRgb under)
{
    constexpr QRgb alternate = 0x00ff00ff;
    const QRgb shows = 256 - (top >> 24);
    return top + (((under & alternate) * shows >> 8) & alternate) +
           (((under >> 8) & alternate) * shows & ~alternate);
}

} // namespace

MarkLayer::MarkLayer(QPainter& painter, const QRectF& area, std::vector<Kind> kinds)
    : painter_(painter), kinds_(std::move(kinds)), pixelRatio_(painter.deviceTransform().m11())
{
    if (painter.paintEngine()->type() == QPaintEngine::SVG)
        return;
    int margin = 0;
    for (const auto& kind : kinds_) {
        sprites_.push_back(symbolPixmap(kind.symbol, kind.size, pixelRatio_)
                               .toImage()
                               .convertToFormat(QImage::Format_ARGB32_Premultiplied));
        margin = std::max(margin, qCeil(kind.size) + 2);
    }
    const auto covered = area.toAlignedRect() + QMargins(margin, margin, margin, margin);
    origin_ = covered.topLeft();
    image_ = QImage(covered.size() * pixelRatio_, QImage::Format_ARGB32_Premultiplied);
    image_.setDevicePixelRatio(pixelRatio_);
    image_.fill(Qt::transparent);
}

MarkLayer::~MarkLayer()
{
    if (count_ > 0 && !image_.isNull())
        painter_.drawImage(origin_, image_);
}

void MarkLayer::add(std::size_t kind, QPointF centre)
{
    ++count_;
    if (image_.isNull())
        return paintSymbol(painter_, kinds_[kind].symbol, centre, kinds_[kind].size);
    const auto& sprite = sprites_[kind];
    const int side = sprite.width();
    const auto corner = (centre - origin_) * pixelRatio_ - QPointF(side, side) / 2;
    if (!QRectF(0, 0, image_.width() - side - 1, image_.height() - side - 1).contains(corner))
        return;
    const auto width = image_.width();
    const auto* from = reinterpret_cast<const QRgb*>(sprite.constBits());
    auto* to = reinterpret_cast<QRgb*>(image_.scanLine(qRound(corner.y()))) + qRound(corner.x());
    for (int line = 0; line < side; ++line, from += side, to += width)
        std::transform(from, from + side, to, to, over);
}

} // namespace ratescope
