#include "core/settings/Slider.h"

#include "core/base/Units.h"

namespace ratescope {

double sliderPosition(const Setting& setting, const Profile& profile)
{
    const auto text = setting.get(profile);
    if (text == offValue)
        return 0;
    double value = 0;
    switch (setting.kind) {
    case SettingKind::Time: value = toSeconds(parseDuration(text)); break;
    case SettingKind::Rate: value = parseRate(text).perSecond; break;
    case SettingKind::Share: value = parseShare(text); break;
    default: value = parseNumber(text);
    }
    const auto [low, high] = *setting.slider;
    return std::log(std::clamp(value, low, high) / low) / std::log(high / low);
}

std::string sliderValue(const Setting& setting, double position)
{
    const auto [low, high] = *setting.slider;
    const double exact = low * std::pow(high / low, position);
    const double lastDigit = std::pow(10, std::floor(std::log10(exact)) - 1);
    const double value = std::round(exact / lastDigit) * lastDigit;
    switch (setting.kind) {
    case SettingKind::Time: return formatDuration(fromSeconds(value));
    case SettingKind::Rate: return formatRate({value});
    case SettingKind::Share: return formatShare(value);
    case SettingKind::Count: return formatNumber(std::round(value));
    default: return formatNumber(value);
    }
}

} // namespace ratescope
