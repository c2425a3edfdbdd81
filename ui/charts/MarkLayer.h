#pragma once

#include "ui/theme/Symbols.h"

#include <QImage>

#include <vector>

namespace ratescope {

/// A mark nearer than this share of its size to one of its kind is mostly hidden, and is left out.
inline constexpr double markSpacing = 0.7;
/// The previous run needs only its outline, and must add little to the time of a repaint.
inline constexpr double ghostSpacing = 2 * markSpacing;

/// Collects a chart's marks, and puts them on the painter when it goes out of scope.
///
/// On screen they are blended straight into one image, since a painter's cost for each call is
/// ten times that of a mark's few pixels. An SVG file gets them as shapes.
class MarkLayer {
public:
    struct Kind {
        Symbol symbol;
        double size;
    };

    MarkLayer(QPainter& painter, const QRectF& area, std::vector<Kind> kinds);
    ~MarkLayer();
    MarkLayer(const MarkLayer&) = delete;
    MarkLayer& operator=(const MarkLayer&) = delete;

    void add(std::size_t kind, QPointF centre);
    int count() const { return count_; }

private:
    QPainter& painter_;
    std::vector<Kind> kinds_;
    std::vector<QImage> sprites_;
    QPoint origin_;
    double pixelRatio_;
    /// Null when shapes are wanted.
    QImage image_;
    int count_ = 0;
};

} // namespace ratescope
