#include "core/settings/SettingBuilder.h"

#include "core/base/Text.h"
#include "core/limits/LimitText.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

template <class Value, class Parse, class Format>
Codec<Value> bounded(SettingKind kind, Parse parse, Format format, Value low, Value high)
{
    const auto range = fmt::format("{} to {}", format(low), format(high));
    const auto parseWithin = [=](std::string_view text) {
        const auto value = parse(text);
        if (value < low || value > high)
            throw InputError(fmt::format("\"{}\" is out of range; give {}", trimmed(text), range));
        return static_cast<Value>(value);
    };
    return {kind, parseWithin, format, range};
}

} // namespace

Codec<bool> onOff()
{
    return {SettingKind::Switch, parseSwitch, [](bool on) { return on ? "on" : "off"; },
            "on or off"};
}

Codec<std::uint32_t> countFrom(std::uint32_t low, std::uint32_t high)
{
    return bounded(
        SettingKind::Count, parseCount, [](std::uint32_t count) { return std::to_string(count); },
        low, high);
}

Codec<double> numberFrom(double low, double high)
{
    return bounded(SettingKind::Number, parseNumber, formatNumber, low, high);
}

Codec<Duration> timeFrom(Duration low, Duration high)
{
    return bounded(SettingKind::Time, parseDuration, formatDuration, low, high);
}

Codec<Rate> anyRate()
{
    return bounded(SettingKind::Rate, parseRate, formatRate, Rate{1.0 / 86400}, Rate{1e6});
}

Codec<double> anyShare()
{
    return bounded(SettingKind::Share, parseShare, formatShare, 0.0, 1.0);
}

Codec<std::string> textOf(SettingKind kind)
{
    // A password may begin or end with a space.
    return {kind,
            [kind](std::string_view text) {
                return std::string(kind == SettingKind::Secret ? text : trimmed(text));
            },
            [](const std::string& text) { return text; }};
}

Codec<Amounts> anyAmounts()
{
    const auto parse = [](std::string_view text) {
        Amounts amounts;
        for (const auto piece : split(text, ";")) {
            const auto [word, count] = splitOnce(piece, '=');
            const auto unit = parseUnit(word);
            if (unit.empty() || count.empty() || amountIn(amounts, unit))
                throw InputError("needs each unit once with its amount, as in tokens=90000");
            amounts.push_back({unit, static_cast<double>(parseCount(count))});
        }
        return amounts;
    };
    const auto format = [](const Amounts& amounts) {
        std::string text;
        for (const auto& [unit, value] : amounts)
            text += (text.empty() ? "" : "; ") + unit + "=" + formatNumber(value);
        return text;
    };
    return {SettingKind::Text, parse, format, "such as tokens=90000"};
}

Codec<Limits> anyLimits()
{
    return {SettingKind::Text, parseLimits, formatLimits, "SPECs, as in `10/s; 100/min`"};
}

bool meansOff(std::string_view text)
{
    const auto word = keyword(text);
    return word.empty() || word == offValue || word == "none" || word == "unlimited";
}

} // namespace ratescope
