#include "ui/theme/Symbols.h"

#include "ui/theme/Theme.h"

#include <QPainter>
#include <QPixmapCache>

namespace ratescope {
namespace {

QColor colourOf(Hue hue)
{
    switch (hue) {
    case Hue::Success: return theme().of(Outcome::Success);
    case Hue::Throttled: return theme().of(Outcome::Throttled);
    case Hue::Transient: return theme().of(Outcome::Transient);
    case Hue::Permanent: return theme().of(Outcome::Permanent);
    case Hue::Lost: return theme().problem;
    case Hue::Wait: return theme().waitBar;
    case Hue::Backoff: return theme().backoff;
    case Hue::Hint: break;
    }
    return theme().hint;
}

} // namespace

Symbol symbolOf(const Look& look)
{
    auto colour = colourOf(look.hue);
    colour.setAlphaF(look.opacity);
    return {look.glyph, colour};
}

Symbol symbolOf(Outcome outcome)
{
    return symbolOf(lookOf(outcome));
}

void paintSymbol(QPainter& painter, const Symbol& symbol, QPointF centre, double size)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    painter.scale(size / 2, size / 2);
    painter.setPen(Qt::NoPen);
    painter.setBrush(symbol.colour);
    switch (symbol.glyph) {
    case Glyph::Circle: painter.drawEllipse(QPointF(), 0.88, 0.88); break;
    case Glyph::Triangle:
        painter.drawPolygon(QPolygonF({{0, -1.05}, {1.05, 0.85}, {-1.05, 0.85}}));
        break;
    case Glyph::Diamond:
        painter.drawPolygon(QPolygonF({{0, -1.15}, {1.15, 0}, {0, 1.15}, {-1.15, 0}}));
        break;
    case Glyph::Cross:
        painter.setPen(QPen(symbol.colour, 0.55));
        painter.drawLines({QLineF(-0.75, -0.75, 0.75, 0.75), QLineF(-0.75, 0.75, 0.75, -0.75)});
        break;
    case Glyph::Ring:
        painter.setPen(QPen(symbol.colour, 0.42));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(QPointF(), 0.75, 0.75);
        break;
    case Glyph::Halo:
        painter.setPen(QPen(symbol.colour, 0.26));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(QPointF(), 1, 1);
        break;
    case Glyph::Square: painter.drawRect(QRectF(-0.8, -0.8, 1.6, 1.6)); break;
    case Glyph::Dash: painter.drawRect(QRectF(-1, -0.22, 2, 0.44)); break;
    case Glyph::Bar: painter.drawRect(QRectF(-1.3, -0.4, 2.6, 0.8)); break;
    case Glyph::Line: painter.drawRect(QRectF(-1.3, -0.18, 2.6, 0.36)); break;
    case Glyph::DashedLine:
        painter.drawRects({QRectF(-1.3, -0.18, 1, 0.36), QRectF(0.3, -0.18, 1, 0.36)});
        break;
    }
    painter.restore();
}

QPixmap symbolPixmap(const Symbol& symbol, double size, double pixelRatio)
{
    const auto key = QString::asprintf("symbol %d %x %g %g", static_cast<int>(symbol.glyph),
                                       symbol.colour.rgba(), size, pixelRatio);
    QPixmap pixmap;
    if (QPixmapCache::find(key, &pixmap))
        return pixmap;
    const int side = static_cast<int>(std::ceil(size * 1.2 * pixelRatio));
    pixmap = QPixmap(side, side);
    pixmap.setDevicePixelRatio(pixelRatio);
    pixmap.fill(Qt::transparent);
    {
        QPainter painter(&pixmap);
        paintSymbol(painter, symbol, QPointF(side, side) / pixelRatio / 2, size);
    }
    QPixmapCache::insert(key, pixmap);
    return pixmap;
}

} // namespace ratescope
