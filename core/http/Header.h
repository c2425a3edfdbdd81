#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ratescope {

struct Header {
    std::string name;
    std::string value;

    bool operator==(const Header&) const = default;
};

using Headers = std::vector<Header>;

/// The first header of that name in any letter case, or null.
const Header* findHeader(std::span<const Header> headers, std::string_view name);

/// Replaces any header of that name.
void setHeader(Headers& headers, std::string_view name, std::string value);

/// "Name: value", a line each.
std::string formatHeaders(std::span<const Header> headers);

/// Whether `text` may be a method or a header's name.
bool isHttpToken(std::string_view text);

} // namespace ratescope
