#include "ui/theme/Icons.h"

#include "ui/theme/Theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace ratescope {
namespace {

/// SVG paths on a square of 24, in the order of Icon.
constexpr std::array iconPaths{
    "M4 4h4v16H4z M8 7h4v13H8 M14.2 6.6l3.4-.9 3.4 13.4-3.4.9z",
    "M4 8h15 M15 4l4 4-4 4 M20 16H5 M9 12l-4 4 4 4",
    "M5 19a9 9 0 1 1 14 0 M12 14l4-5 M11 14a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
    "M4 4v16h16 M8 6c0 6 4 10 12 10 M14 9h.1 M18 6h.1 M18.5 11.5h.1",
    "M7 4.5v15l12-7.5z",
    "M3 5h18v14H3z M7 9.5l3 2.5-3 2.5 M12.5 15h4.5",
    "M8.5 5.5v13 M15.5 5.5v13",
    "M6.5 6.5h11v11h-11z",
    "M5 12h14 M13 6l6 6-6 6",
    "M12 5v14 M5 12h14",
    "M9 9h11v11H9z M5 15H4V4h11v1",
    "M4 20l1-4.5L16.5 4 20 7.5 8.5 19z M14 6.5l3.5 3.5",
    "M4.5 7h15 M9.5 7V4h5v3 M6.5 7l1 13h9l1-13",
    "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0 M15.5 15.5L20 20",
};

class LineIcon final : public QIconEngine {
public:
    LineIcon(Icon icon, Ink ink) : icon_(icon), ink_(ink) {}

    QIconEngine* clone() const override { return new LineIcon(icon_, ink_); }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(
            area, pixmap(area.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        const auto svg =
            QString("<svg width='%1' viewBox='0 0 24 24'><path d='%2' stroke='%3' "
                    "fill='none' stroke-width='1.8' stroke-linecap='round' "
                    "stroke-linejoin='round'/></svg>")
                .arg(size.width())
                .arg(iconPaths[static_cast<std::size_t>(icon_)], colour(mode, state).name());
        QPixmap drawn;
        if (QPixmapCache::find(svg, &drawn))
            return drawn;
        drawn = QPixmap(size);
        drawn.fill(Qt::transparent);
        {
            QPainter painter(&drawn);
            QSvgRenderer(svg.toUtf8()).render(&painter);
        }
        QPixmapCache::insert(svg, drawn);
        return drawn;
    }

private:
    QColor colour(QIcon::Mode mode, QIcon::State state) const
    {
        if (mode == QIcon::Disabled)
            return theme().line;
        if (ink_ == Ink::OnAccent)
            return theme().onAccent;
        return ink_ == Ink::Accent || state == QIcon::On ? theme().accent : theme().mutedText;
    }

    Icon icon_;
    Ink ink_;
};

} // namespace

QIcon iconOf(Icon icon, Ink ink)
{
    return QIcon(new LineIcon(icon, ink));
}

} // namespace ratescope
