#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>

namespace ratescope {
namespace {

// ASCII only: protocol words must not depend on the user's locale.
char toLower(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
char toUpper(char c)
{
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}
bool sameLetter(char a, char b)
{
    return toLower(a) == toLower(b);
}

} // namespace

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view spaces = " \t\r\n";
    const auto first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string lowered(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), toLower);
    return result;
}

std::string uppered(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), toUpper);
    return result;
}

std::string capitalised(std::string text)
{
    if (!text.empty())
        text.front() = toUpper(text.front());
    return text;
}

bool equalsIgnoringCase(std::string_view a, std::string_view b)
{
    return std::ranges::equal(a, b, sameLetter);
}

bool containsIgnoringCase(std::string_view text, std::string_view part)
{
    return std::search(text.begin(), text.end(), part.begin(), part.end(), sameLetter) !=
           text.end();
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators)
{
    std::vector<std::string_view> pieces;
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at < text.size()) {
            quoted ^= text[at] == '"';
            if (quoted || separators.find(text[at]) == std::string_view::npos)
                continue;
        }
        if (const auto piece = trimmed(text.substr(start, at - start)); !piece.empty())
            pieces.push_back(piece);
        start = at + 1;
    }
    return pieces;
}

std::pair<std::string_view, std::string_view> splitOnce(std::string_view text, char separator)
{
    const auto at = text.find(separator);
    if (at == std::string_view::npos)
        return {trimmed(text), {}};
    return {trimmed(text.substr(0, at)), trimmed(text.substr(at + 1))};
}

std::string keyword(std::string_view text)
{
    auto word = lowered(trimmed(text));
    std::ranges::replace_if(
        word, [](char c) { return c == '_' || c == ' '; }, '-');
    return word;
}

std::string alternatives(std::span<const std::string_view> names)
{
    if (names.size() == 1)
        return std::string(names.front());
    return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::string grouped(std::uint64_t number)
{
    if (number < 1000)
        return std::to_string(number);
    return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun)
{
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string printable(std::string_view text)
{
    std::string result(text);
    std::ranges::replace_if(
        result, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    return result;
}

} // namespace ratescope
