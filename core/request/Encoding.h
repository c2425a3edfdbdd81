#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ratescope {

/// Encodes all but RFC 3986's unreserved characters.
std::string percentEncoded(std::string_view text);
std::string percentEncodedOnly(std::string_view text, std::string_view characters);
std::string percentDecoded(std::string_view text);
/// As percentDecoded(), with "+" for a space.
std::string formDecoded(std::string_view text);

/// What stands between a JSON string's quotes, and back.
std::string jsonEscaped(std::string_view text);
std::string jsonUnescaped(std::string_view text);

/// The start of `text`, for texts that could be of any length.
std::string shortened(std::string_view text, std::size_t longest = 300);

std::string base64Encoded(std::string_view bytes);
/// With or without its padding. Nothing if it is not base64.
std::optional<std::string> base64Decoded(std::string_view text);

} // namespace ratescope
