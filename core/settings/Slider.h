#pragma once

#include "core/settings/Setting.h"

namespace ratescope {

/// Where a setting's value lies on its slider, from 0 to 1. The scale is logarithmic.
double sliderPosition(const Setting& setting, const Profile& profile);

/// The value at a position, rounded to two digits, as text for Setting::set.
std::string sliderValue(const Setting& setting, double position);

} // namespace ratescope
