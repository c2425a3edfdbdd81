#pragma once

#include <QIcon>

namespace ratescope {

enum class Icon : std::uint8_t {
    Library,
    Request,
    Limits,
    Plan,
    Run,
    Client,
    Pause,
    Stop,
    Next,
    Add,
    Copy,
    Edit,
    Remove,
    Search,
};

enum class Ink : std::uint8_t { Muted, Accent, OnAccent };

/// A line drawing that takes its colour from the theme whenever it is painted. On a button that is
/// checked, it has the accent colour.
QIcon iconOf(Icon icon, Ink ink = Ink::Muted);

} // namespace ratescope
