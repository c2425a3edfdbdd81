#include "core/http/Header.h"

#include "core/base/Text.h"

#include <algorithm>

namespace ratescope {

const Header* findHeader(std::span<const Header> headers, std::string_view name)
{
    const auto found = std::ranges::find_if(
        headers, [&](const Header& header) { return equalsIgnoringCase(header.name, name); });
    return found == headers.end() ? nullptr : &*found;
}

void setHeader(Headers& headers, std::string_view name, std::string value)
{
    for (auto& header : headers) {
        if (equalsIgnoringCase(header.name, name)) {
            header.value = std::move(value);
            return;
        }
    }
    headers.push_back({std::string(name), std::move(value)});
}

std::string formatHeaders(std::span<const Header> headers)
{
    std::string text;
    for (const auto& header : headers)
        text.append(header.name).append(": ").append(header.value).append("\n");
    return text;
}

bool isHttpToken(std::string_view text)
{
    constexpr std::string_view delimiters = "\"(),/:;<=>?@[\\]{}";
    return !text.empty() && std::ranges::all_of(text, [&](char c) {
        return c > ' ' && c < 0x7f && delimiters.find(c) == std::string_view::npos;
    });
}

} // namespace ratescope
