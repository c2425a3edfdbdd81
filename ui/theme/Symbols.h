#pragma once

#include "core/results/Looks.h"

#include <QColor>
#include <QPixmap>

class QPainter;

namespace ratescope {

struct Symbol {
    Glyph glyph;
    QColor colour;
};

/// In the colours of the present theme.
Symbol symbolOf(const Look& look);
/// The one look that an outcome has everywhere.
Symbol symbolOf(Outcome outcome);

void paintSymbol(QPainter& painter, const Symbol& symbol, QPointF centre, double size);
/// Stamping this is many times quicker than painting the symbol again.
QPixmap symbolPixmap(const Symbol& symbol, double size, double pixelRatio);

} // namespace ratescope
