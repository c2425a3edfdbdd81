#pragma once

#include "core/retry/Policy.h"

#include <span>

namespace ratescope {

struct Preset {
    std::string_view name;
    std::string_view summary;
    Policy policy;
};

std::span<const Preset> presets();
/// Throws InputError.
const Preset& presetNamed(std::string_view name);
/// Null for a policy that has been edited away from every preset.
const Preset* presetMatching(const Policy& policy);

} // namespace ratescope
