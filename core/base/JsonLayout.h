#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ratescope {

/// One value to a line. Only the space between values changes, whereas parsing would round long
/// numbers, drop repeated keys and refuse a bare {{variable}}.
std::string indentedJson(std::string_view json);

/// The same, if the text is JSON.
std::optional<std::string> indentedIfJson(std::string_view text);

} // namespace ratescope
