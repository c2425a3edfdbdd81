#include "core/base/JsonLayout.h"

#include "core/base/Json.h"

#include <re2/re2.h>

namespace ratescope {
namespace {

/// Beyond this, the indents would outgrow the text.
constexpr int deepestIndent = 24;

} // namespace

std::string indentedJson(std::string_view json)
{
    // A string, a variable or a word; an empty pair; or any other sign.
    static const RE2 token(
        R"re(\s*((?:"(?:[^"\\]|\\.)*"|\{\{[^{}"]*\}\}|[^\s"{}\[\],:])+|\{\s*\}|\[\s*\]|\S))re",
        RE2::Latin1);
    std::string laidOut;
    int depth = 0;
    const auto breakLine = [&] {
        laidOut += '\n';
        laidOut.append(2 * static_cast<std::size_t>(std::clamp(depth, 0, deepestIndent)), ' ');
    };
    re2::StringPiece rest(json.data(), json.size());
    for (std::string piece; RE2::Consume(&rest, token, &piece);) {
        if (piece == "}" || piece == "]") {
            --depth;
            breakLine();
        }
        laidOut += piece == ":" ? ": " : piece;
        const bool opens = piece == "{" || piece == "[";
        depth += opens ? 1 : 0;
        if (opens || piece == ",")
            breakLine();
    }
    return laidOut;
}

std::optional<std::string> indentedIfJson(std::string_view text)
{
    return Json::accept(text) ? std::optional(indentedJson(text)) : std::nullopt;
}

} // namespace ratescope
