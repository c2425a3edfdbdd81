#pragma once

#include "ui/theme/Symbols.h"

#include <QPaintEngine>
#include <QPainter>

namespace ratescope {

/// Draws one symbol many times: from a pixmap on screen, and as a shape in an SVG file.
class Stamp {
public:
    Stamp(QPainter& painter, const Symbol& symbol, double size)
        : painter_(painter), symbol_(symbol), size_(size)
    {
        if (painter.paintEngine()->type() != QPaintEngine::SVG)
            pixmap_ = symbolPixmap(symbol, size, painter.deviceTransform().m11());
    }

    void drawAt(QPointF centre) const
    {
        if (pixmap_.isNull())
            return paintSymbol(painter_, symbol_, centre, size_);
        const double half = pixmap_.deviceIndependentSize().width() / 2;
        painter_.drawPixmap(centre - QPointF(half, half), pixmap_);
    }

private:
    QPainter& painter_;
    Symbol symbol_;
    double size_;
    QPixmap pixmap_;
};

} // namespace ratescope
