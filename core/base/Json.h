#pragma once

#include <nlohmann/json.hpp>

#include <initializer_list>
#include <string>
#include <string_view>

namespace ratescope {

/// Keeps keys in the order written, so that files differ little from one save to the next.
using Json = nlohmann::ordered_json;

inline constexpr int maxJsonDepth = 200;

/// For files that people write. Throws an InputError that gives the line and column, and never
/// quotes the text, which may hold a credential.
Json parseJson(std::string_view text);

/// Bytes that are not UTF-8 become U+FFFD.
std::string formatJson(const Json& json, int indent = -1);

} // namespace ratescope
