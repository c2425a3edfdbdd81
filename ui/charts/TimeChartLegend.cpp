#include "ui/charts/Faded.h"
#include "ui/charts/TimeChart.h"
#include "ui/theme/Theme.h"

// A TimeChart's title and legend.

namespace ratescope {
namespace {

constexpr QPointF headingCorner(10, 2);
constexpr double headingLine = 19;
constexpr double symbolWidth = 14;
constexpr double afterTitle = 18;
constexpr double afterEntry = 12;

} // namespace

QString TimeChart::heading() const
{
    // On the chart itself, so that a copied picture says so too.
    return store().info().kind == RunKind::Simulated ? title_ + " (simulated)" : title_;
}

QFont TimeChart::headingFont() const
{
    auto bold = textFont();
    bold.setWeight(QFont::DemiBold);
    return bold;
}

std::vector<TimeChart::PlacedEntry> TimeChart::placedLegend() const
{
    auto entries = legend();
    const QFontMetricsF metrics(font());
    double left = zoomed(headingCorner.x() + afterTitle) +
                  QFontMetricsF(headingFont()).horizontalAdvance(heading());
    std::vector<PlacedEntry> placed;
    for (auto& entry : entries) {
        const QRectF area(left, zoomed(headingCorner.y()),
                          metrics.horizontalAdvance(entry.text) +
                              (entry.symbol ? zoomed(symbolWidth) : 0),
                          zoomed(headingLine));
        if (area.right() > viewport()->width() - zoomed(headingCorner.x())) {
            if (entry.symbol)
                placed.push_back({{std::nullopt, "…"}, area});
            break;
        }
        placed.push_back({std::move(entry), area});
        left = area.right() + zoomed(afterEntry);
    }
    return placed;
}

void TimeChart::paintHeading(QPainter& painter) const
{
    constexpr int alignment = static_cast<int>(Qt::AlignVCenter) | Qt::TextDontClip;
    painter.setFont(headingFont());
    painter.setPen(theme().text);
    painter.drawText(QRectF(headingCorner * zoomed(1), QSizeF(0, zoomed(headingLine))), alignment,
                     heading());

    for (const auto& entry : placedLegend()) {
        const bool shown = view_.shows(entry.text);
        auto letters = textFont();
        letters.setStrikeOut(!shown);
        painter.setFont(letters);
        painter.setPen(theme().mutedText);
        painter.drawText(entry.area.adjusted(entry.symbol ? zoomed(symbolWidth) : 0, 0, 0, 0),
                         alignment, entry.text);
        if (entry.symbol)
            paintSymbol(painter,
                        {entry.symbol->glyph,
                         shown ? entry.symbol->colour : faded(entry.symbol->colour, 0.15F)},
                        {entry.area.left() + zoomed(5), entry.area.center().y()}, zoomed(8));
    }
    painter.setFont(textFont());
}

std::optional<QString> TimeChart::seriesAt(QPointF position) const
{
    if (position.y() > zoomed(headingCorner.y() + headingLine))
        return std::nullopt;
    for (const auto& entry : placedLegend()) {
        if (entry.symbol && entry.area.contains(position))
            return entry.text;
    }
    return std::nullopt;
}

bool TimeChart::showsAllOf(const std::vector<LegendEntry>& entries) const
{
    return std::ranges::all_of(
        entries, [this](const LegendEntry& entry) { return view_.shows(entry.text); });
}

void TimeChart::addGhostEntry(std::vector<LegendEntry>& entries, Glyph glyph) const
{
    if (model_.previousRun())
        entries.push_back(entryFor(ghostLook(glyph)));
}

} // namespace ratescope
