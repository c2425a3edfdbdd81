#pragma once

#include "core/base/Names.h"
#include "core/signals/Signals.h"

#include <QColor>

class QLabel;
class QWidget;

namespace ratescope {

enum class Appearance : std::uint8_t { System, Light, Dark };
constexpr auto namesOf(Appearance)
{
    return names("system", "light", "dark");
}

struct Theme {
    QColor window;
    QColor surface;
    QColor text;
    QColor mutedText;
    QColor line;
    QColor grid;
    QColor accent;
    QColor onAccent;
    /// A wash of the accent, behind what is chosen.
    QColor tint;
    QColor problem;
    QColor codeString;
    QColor codeNumber;
    QColor codeKeyword;
    QColor waitBar;
    QColor backoff;
    QColor hint;
    /// They differ in lightness as well as hue, and each has a shape of its own.
    std::array<QColor, allOutcomes.size()> outcomes;

    QColor of(Outcome outcome) const { return outcomes[static_cast<std::size_t>(outcome)]; }
};

const Theme& theme();
void applyAppearance(Appearance appearance);

/// How much larger than other text a figure is set.
inline constexpr double figureScale = 1.35;

/// What the style sheet tells labels apart by.
enum class TextRole : std::uint8_t { Body, Muted, Problem, Heading, Figure };
constexpr auto namesOf(TextRole)
{
    return names("body", "muted", "problem", "heading", "figure");
}

/// A label that never takes its text for markup.
QLabel* plainLabel(const QString& text = {}, TextRole role = TextRole::Body);
/// The same, wrapping, and open to selection.
QLabel* paragraph(const QString& text = {}, TextRole role = TextRole::Body);

/// Sets a property that the style sheet selects on.
void setStyleProperty(QWidget& widget, const char* name, const QVariant& value);

} // namespace ratescope
