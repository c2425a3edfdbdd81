#include "core/settings/SettingBuilder.h"

namespace ratescope {

std::vector<Setting> probeSettings()
{
    const Codec<LimiterSpec> spec{SettingKind::Text, parseLimiterSpec, formatLimiterSpec, "a SPEC"};
    return {
        settingAt<&Profile::found, &FoundLimit::limit>(
            {.key = "found.limit",
             .label = "Limit found",
             .help = "The limiter that the last probe found."},
            spec),
    };
}

} // namespace ratescope
