#pragma once

#include "core/signals/Signals.h"

#include <QColor>
#include <QPixmap>

class QPainter;

namespace ratescope {

enum class Glyph : std::uint8_t {
    Circle,
    Triangle,
    Diamond,
    Cross,
    Ring,
    Square,
    Dash,
    Bar,
    Line,
    DashedLine
};

struct Symbol {
    Glyph glyph;
    QColor colour;
};

/// The one look that an outcome has everywhere.
Symbol symbolOf(Outcome outcome);

void paintSymbol(QPainter& painter, const Symbol& symbol, QPointF centre, double size);
/// Stamping this is many times quicker than painting the symbol again.
QPixmap symbolPixmap(const Symbol& symbol, double size, double pixelRatio);

} // namespace ratescope
