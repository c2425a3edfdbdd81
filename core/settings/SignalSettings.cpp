#include "core/settings/SettingBuilder.h"

namespace ratescope {

std::vector<Setting> signalSettings()
{
    auto unit = choiceOf<TimeUnit>();
    unit.parse = parseTimeUnit;
    return {
        settingAt<&Profile::signals, &SignalSettings::resetUnit>(
            {.key = "signals.reset-unit",
             .label = "Reset unit",
             .help = "What a number in a reset header means, where the guess by size is wrong."},
            unit),
        settingAt<&Profile::signals, &SignalSettings::rules>(
            {.key = "signals.rules",
             .label = "Rules",
             .help = "Your own rules, one to a line, such as: status 503 -> throttled"},
            Codec<std::vector<Rule>>{SettingKind::Lines, parseRules, formatRules}),
    };
}

} // namespace ratescope
