#pragma once

#include "core/signals/Signals.h"

#include <span>

// The names, shapes and colours on a run's charts. The window and the reports both draw from here.

namespace ratescope {

enum class Glyph : std::uint8_t {
    Circle,
    Triangle,
    Diamond,
    Cross,
    Ring,
    /// Goes around another mark.
    Halo,
    Square,
    Dash,
    Bar,
    Line,
    DashedLine
};

/// How many times as wide a halo is as the mark within.
inline constexpr double haloScale = 2.1;

/// A colour by its purpose. The names are classes in the reports' style sheet.
enum class Hue : std::uint8_t {
    Success,
    Throttled,
    Transient,
    Permanent,
    Lost,
    Wait,
    Backoff,
    Hint
};
constexpr auto namesOf(Hue)
{
    return names("success", "throttled", "transient", "permanent", "lost", "wait", "backoff",
                 "hint");
}

/// One series of a chart, as its legend shows it.
struct Look {
    std::string label;
    Glyph glyph = Glyph::Circle;
    Hue hue = Hue::Success;
    float opacity = 1;
};

/// In the order they stand.
namespace chartTitles {
inline constexpr const char* attempts = "Attempts";
inline constexpr const char* statuses = "Status codes";
inline constexpr const char* room = "Room left";
inline constexpr const char* waits = "Back-off waits";
} // namespace chartTitles

Look lookOf(Outcome outcome);
/// Around the last attempt of a call that was lost.
Look lostCallLook();
/// In a call's lane.
Look waitBarLook();

/// Attempts with one outcome and one status, which is zero where none came.
using StatusKey = std::pair<Outcome, std::uint16_t>;
/// One for each of `keys`, which are in order. Those of one outcome get shades of its colour.
std::vector<Look> looksOf(std::span<const StatusKey> keys);
Look paceLook();

enum class RoomSource : std::uint8_t { TrueLevel, Advertised, Own };
Look lookOf(RoomSource source);

/// In the order they are drawn.
enum class WaitSeries : std::uint8_t { HintPassedOver, Backoff, Hint };
inline constexpr std::array allWaitSeries{WaitSeries::HintPassedOver, WaitSeries::Backoff,
                                          WaitSeries::Hint};
Look lookOf(WaitSeries series);

} // namespace ratescope
