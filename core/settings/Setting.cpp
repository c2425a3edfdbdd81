#include "core/base/Nearest.h"
#include "core/retry/Presets.h"
#include "core/settings/SettingBuilder.h"

#include <fmt/format.h>

namespace ratescope {

std::span<const Setting> settings()
{
    static const auto table = [] {
        std::vector<Setting> rows;
        for (const auto group :
             {authSettings, secretSettings, trafficSettings, policySettings, connectionSettings,
              signalSettings, checkSettings, demoLimitSettings, demoHabitSettings,
              demoFaultSettings, simulationSettings, probeSettings})
            std::ranges::move(group(), std::back_inserter(rows));
        return rows;
    }();
    return table;
}

std::vector<const Setting*> settingsIn(std::string_view group)
{
    std::vector<const Setting*> rows;
    for (const auto& setting : settings()) {
        if (setting.group() == group)
            rows.push_back(&setting);
    }
    return rows;
}

std::vector<std::string_view> settingGroups()
{
    std::vector<std::string_view> groups;
    for (const auto& setting : settings()) {
        if (std::ranges::find(groups, setting.group()) == groups.end())
            groups.push_back(setting.group());
    }
    return groups;
}

const Setting& settingNamed(std::string_view key)
{
    const auto wanted = keyword(key);
    std::vector<std::string_view> keys;
    for (const auto& setting : settings()) {
        if (setting.key == wanted)
            return setting;
        keys.push_back(setting.key);
    }
    throw InputError(std::string(trimmed(key)),
                     "there is no such setting" + didYouMean(wanted, keys));
}

void applySetting(Profile& profile, std::string_view key, std::string_view value)
{
    const auto& setting = settingNamed(key);
    inField(std::string(setting.key), [&] { setting.set(profile, value); });
}

void applyAssignment(Profile& profile, std::string_view assignment)
{
    const auto [key, value] = splitOnce(assignment, '=');
    if (assignment.find('=') == std::string_view::npos)
        throw InputError(std::string(settingNamed(key).key), "needs a value; write KEY=VALUE");
    applySetting(profile, key, value);
}

std::string describeChanges(const Profile& before, const Profile& after)
{
    const auto* preset = before.policy == after.policy ? nullptr : presetMatching(after.policy);
    std::vector<std::string> changes;
    std::size_t policyChanges = 0;
    for (const auto& setting : settings()) {
        const auto from = setting.get(before);
        const auto to = setting.get(after);
        const bool isProbesNote = setting.group() == "found" && setting.key != "found.limit";
        if (from == to || setting.group() == "auth" || isProbesNote)
            continue;
        const bool quotable =
            setting.kind < SettingKind::Text || setting.key == "policy.retry-statuses";
        // Some of the policy's labels make sense only below another field.
        auto name = lowered(setting.group() == "policy" ? setting.name() : setting.label);
        std::ranges::replace(name, '-', ' ');
        changes.push_back(quotable ? fmt::format("{} {} → {}", name, from, to)
                                   : fmt::format("{} changed", name));
        policyChanges += setting.group() == "policy" ? 1 : 0;
    }
    if (preset && policyChanges > 1 && policyChanges == changes.size())
        return fmt::format("preset {}", preset->name);
    return fmt::format("{}", fmt::join(changes, ", "));
}

std::string settingsReference()
{
    std::string page = "# Settings\n\nEach setting has one key, used in profiles and after "
                       "`--set`. `ratescope settings` prints this\n"
                       "page. Times and rates need a unit: `500ms`, `1m30s`, `50/s`, `30/min`.\n";
    const Profile defaults;
    for (const auto group : settingGroups()) {
        page += fmt::format("\n## {}\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n",
                            group);
        for (const auto* setting : settingsIn(group)) {
            const auto value = setting->get(defaults);
            page += fmt::format("| `{}` | {} | {}{} | {} |\n", setting->key,
                                value.empty() ? "" : "`" + value + "`",
                                setting->range.empty() ? nameOf(setting->kind) : setting->range,
                                setting->canBeOff ? ", or off" : "", setting->help);
        }
    }
    return page;
}

} // namespace ratescope
