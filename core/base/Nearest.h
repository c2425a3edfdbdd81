#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ratescope {

/// "; did you mean X?" for the known word nearest to a mistyped one, or nothing if none is near.
std::string didYouMean(std::string_view typed, std::span<const std::string_view> known);

} // namespace ratescope
