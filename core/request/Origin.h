#pragma once

#include <string>
#include <string_view>

namespace ratescope {

/// The start of a URL as it is written, up to its path. It may hold {{variables}}.
std::string_view beforePath(std::string_view url);

/// The result of beforePath(), less any user and password.
std::string withoutUser(std::string_view start);

/// "https://api.example.com": in lower case, with no user and no default port.
std::string originIn(std::string_view url);

} // namespace ratescope
