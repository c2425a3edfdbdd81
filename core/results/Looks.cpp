#include "core/results/Looks.h"

namespace ratescope {
namespace {

std::string labelOf(StatusKey key)
{
    const auto [outcome, status] = key;
    if (status == 0)
        return "no response";
    return std::to_string(status) +
           (outcome == outcomeOfStatus(status) ? "" : " " + std::string(nameOf(outcome)));
}

} // namespace

Look lookOf(Outcome outcome)
{
    constexpr std::array glyphs{Glyph::Circle, Glyph::Triangle, Glyph::Diamond, Glyph::Cross};
    constexpr std::array hues{Hue::Success, Hue::Throttled, Hue::Transient, Hue::Permanent};
    const auto place = static_cast<std::size_t>(outcome);
    return {std::string(nameOf(outcome)), glyphs[place], hues[place]};
}

Look lostCallLook()
{
    return {"lost call", Glyph::Halo, Hue::Lost};
}

Look waitBarLook()
{
    return {"wait", Glyph::Bar, Hue::Wait};
}

std::vector<Look> looksOf(std::span<const StatusKey> keys)
{
    constexpr std::array shades{1.0F, 0.55F, 0.8F, 0.35F};
    std::vector<Look> looks;
    std::array<std::size_t, allOutcomes.size()> taken{};
    for (const auto& key : keys) {
        auto& look = looks.emplace_back(lookOf(key.first));
        look.label = labelOf(key);
        look.opacity = shades[taken[static_cast<std::size_t>(key.first)]++ % shades.size()];
    }
    return looks;
}

Look paceLook()
{
    return {"pace", Glyph::Line, Hue::Hint};
}

Look lookOf(RoomSource source)
{
    if (source == RoomSource::TrueLevel)
        return {"true level", Glyph::Square, Hue::Backoff, 0.38F};
    if (source == RoomSource::Advertised)
        return {"as advertised", Glyph::Line, Hue::Hint};
    return {"the client's own count", Glyph::Line, Hue::Backoff};
}

Look lookOf(WaitSeries series)
{
    if (series == WaitSeries::HintPassedOver)
        return {"hint, beside the wait taken", Glyph::Dash, Hue::Hint};
    if (series == WaitSeries::Backoff)
        return {"own back-off", Glyph::Ring, Hue::Backoff};
    return {"server's hint", Glyph::Square, Hue::Hint};
}

} // namespace ratescope
