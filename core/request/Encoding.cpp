#include "core/request/Encoding.h"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

namespace ratescope {
namespace {

namespace dataflow = boost::archive::iterators;

template <class Predicate>
std::string percentEncodedIf(std::string_view text, Predicate mustEncode)
{
    std::string result;
    for (const char c : text) {
        if (mustEncode(c))
            fmt::format_to(std::back_inserter(result), "%{:02X}", static_cast<unsigned char>(c));
        else
            result += c;
    }
    return result;
}

} // namespace

std::string percentEncoded(std::string_view text)
{
    constexpr std::string_view unreserved =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
    return percentEncodedIf(text,
                            [&](char c) { return unreserved.find(c) == std::string_view::npos; });
}

std::string percentEncodedOnly(std::string_view text, std::string_view characters)
{
    return percentEncodedIf(text,
                            [&](char c) { return characters.find(c) != std::string_view::npos; });
}

std::string percentDecoded(std::string_view text)
{
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<unsigned char>(text[at]);
        unsigned char decoded = 0;
        const char* digits = text.data() + at + 1;
        if (byte == '%' && at + 2 < text.size() &&
            std::from_chars(digits, digits + 2, decoded, 16).ptr == digits + 2) {
            byte = decoded;
            at += 2;
        }
        result += static_cast<char>(byte);
    }
    return result;
}

std::string formDecoded(std::string_view text)
{
    std::string spaced(text);
    std::ranges::replace(spaced, '+', ' ');
    return percentDecoded(spaced);
}

std::string jsonEscaped(std::string_view text)
{
    const auto quoted =
        nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    return quoted.substr(1, quoted.size() - 2);
}

std::string jsonUnescaped(std::string_view text)
{
    const auto value = nlohmann::json::parse(fmt::format("\"{}\"", text), nullptr, false);
    return value.is_string() ? value.get<std::string>() : std::string(text);
}

std::string base64Encoded(std::string_view bytes)
{
    using Digits = dataflow::base64_from_binary<dataflow::transform_width<const char*, 6, 8>>;
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    std::copy(Digits(bytes.data()), Digits(bytes.data() + bytes.size()), text.begin());
    return text;
}

std::optional<std::string> base64Decoded(std::string_view text)
{
    using Bytes = dataflow::transform_width<dataflow::binary_from_base64<const char*>, 8, 6>;
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    text = text.substr(0, text.find_last_not_of('=') + 1);
    if (text.size() % 4 == 1 || text.find_first_not_of(digits) != std::string_view::npos)
        return std::nullopt;
    return std::string(Bytes(text.data()), Bytes(text.data() + text.size()));
}

std::string shortened(std::string_view text, std::size_t longest)
{
    // The round trip mends a character that was cut in two, or that was never UTF-8.
    return jsonUnescaped(jsonEscaped(text.substr(0, longest))) + (text.size() > longest ? "…" : "");
}

} // namespace ratescope
