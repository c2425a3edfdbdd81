#pragma once

#include "core/base/Units.h"
#include "core/settings/Setting.h"

// What the files of this folder write their rows with.

namespace ratescope {

/// How values of one type are typed and shown.
template <class Value>
struct Codec {
    SettingKind kind = SettingKind::Text;
    std::function<Value(std::string_view)> parse;
    std::function<std::string(const Value&)> format;
    std::string range;
    std::vector<std::string_view> choices;
};

Codec<bool> onOff();
Codec<std::uint32_t> countFrom(std::uint32_t low, std::uint32_t high);
Codec<double> numberFrom(double low, double high);
Codec<Duration> timeFrom(Duration low, Duration high);
Codec<Rate> anyRate();
Codec<double> anyShare();
Codec<std::string> textOf(SettingKind kind);
Codec<Amounts> anyAmounts();
Codec<Limits> anyLimits();

template <class Enum>
Codec<Enum> choiceOf()
{
    static constexpr auto choices = namesOf(Enum{});
    return {SettingKind::Choice,
            parseName<Enum>,
            [](Enum value) { return std::string(nameOf(value)); },
            alternatives(choices),
            {choices.begin(), choices.end()}};
}

bool meansOff(std::string_view text);

/// The row for the member that `Path` leads to from Profile. An optional member can be "off".
template <auto... Path, class Value>
Setting settingAt(const SettingInfo& info, Codec<Value> codec)
{
    using Member = std::remove_cvref_t<decltype((std::declval<Profile>().*....*Path))>;
    constexpr bool optional = std::is_same_v<Member, std::optional<Value>>;
    Setting setting{info, codec.kind, optional, codec.choices, codec.range};
    setting.get = [format = codec.format](const Profile& profile) {
        const Member& member = (profile.*....*Path);
        if constexpr (optional)
            return member ? format(*member) : std::string(offValue);
        else
            return format(member);
    };
    setting.set = [parse = codec.parse](Profile& profile, std::string_view text) {
        (profile.*....*Path) = optional && meansOff(text) ? Member() : Member(parse(text));
    };
    return setting;
}

inline constexpr Duration longestSetting = 31 * 24h;

std::vector<Setting> trafficSettings();
std::vector<Setting> policySettings();
std::vector<Setting> authSettings();
std::vector<Setting> secretSettings();
std::vector<Setting> connectionSettings();
std::vector<Setting> signalSettings();
std::vector<Setting> checkSettings();
std::vector<Setting> demoLimitSettings();
std::vector<Setting> demoHabitSettings();
std::vector<Setting> demoFaultSettings();
std::vector<Setting> simulationSettings();
std::vector<Setting> probeSettings();

} // namespace ratescope
