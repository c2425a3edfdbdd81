#pragma once

#include "ui/theme/PlainText.h"
#include "ui/theme/Symbols.h"

namespace ratescope {

struct LegendEntry {
    /// None for a note, which stands for no series and cannot be hidden.
    std::optional<Symbol> symbol;
    QString text;
};

inline LegendEntry entryFor(const Look& look)
{
    return {symbolOf(look), qt(look.label)};
}

/// What the previous run looks like behind the present one.
inline Look ghostLook(Glyph glyph = Glyph::Circle)
{
    return {"previous run", glyph, Hue::Backoff, 0.24F};
}

} // namespace ratescope
