#include "core/secrets/Replacement.h"

#include "core/redaction/Characters.h"
#include "core/request/Encoding.h"
#include "core/request/References.h"

#include <algorithm>

namespace ratescope {
namespace {

/// What a variable must hold to be sent as `written`, where it stands in `slot`.
std::pair<std::string, Escape> valueWrittenAs(const std::string& written, Slot slot)
{
    const auto value = slot == Slot::JsonString                    ? jsonUnescaped(written)
                       : slot == Slot::Query || slot == Slot::Form ? percentDecoded(written)
                                                                   : written;
    if (escapedFor(slot, Escape::Auto, value) == written)
        return {value, Escape::Auto};
    return {written, Escape::Raw};
}

/// The places of the characters that decide how the text's references are escaped, or what is sent
/// at all. They must stay in the text, even within a credential.
std::vector<std::size_t> landmarksIn(std::string_view text, Syntax syntax)
{
    if (syntax == Syntax::Url)
        return {text.find('#')};
    if (syntax == Syntax::Plain || referencesIn(text).empty())
        return {};
    if (syntax == Syntax::Form)
        return {text.find('=')};
    std::vector<std::size_t> places;
    const auto first = text.find_first_not_of(" \t\r\n");
    if (isOneOf(text[first], "[{"))
        places.push_back(first);
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"')
            places.push_back(at);
        at += text[at] == '\\' ? 1 : 0;
    }
    return places;
}

/// What lies between the landmarks, less any piece that is then mere punctuation.
std::vector<Span> piecesOf(std::string_view text, Span part, std::span<const std::size_t> landmarks)
{
    std::vector<Span> pieces{part};
    for (auto mark = std::ranges::lower_bound(landmarks, part.start);
         mark != landmarks.end() && *mark < part.end; ++mark) {
        pieces.back().end = *mark;
        pieces.push_back({*mark + 1, part.end});
    }
    if (pieces.size() > 1) {
        std::erase_if(pieces, [&](Span piece) {
            return piece.of(text).find_first_not_of("{}[]:, \t\r\n") == std::string_view::npos;
        });
    }
    return pieces;
}

/// From where on the syntax will not be what it seems once the credentials are gone: a variable
/// may bring a URL's query with it, and a body is taken for JSON or a form by its first marks.
std::size_t uncertainFrom(std::string_view text, Syntax syntax,
                          const std::vector<Credential>& credentials)
{
    constexpr auto never = std::string_view::npos;
    if (syntax == Syntax::Url)
        return text.find("{{");
    if (syntax == Syntax::Plain)
        return never;
    const auto mark = syntax == Syntax::Form ? text.find('=') : text.find_first_not_of(" \t\r\n");
    const auto reach = syntax == Syntax::Json && characterAt(text, mark) == '{' ? 1U : 0U;
    const auto hidesMark = [&](const Credential& one) {
        return one.span.start <= mark + reach && mark < one.span.end;
    };
    return std::ranges::any_of(credentials, hidesMark) ? 0 : never;
}

} // namespace

std::vector<Span> literalPartsOf(std::string_view text, Span credential)
{
    constexpr std::size_t shortestSecret = 8;
    std::vector<Span> parts{credential};
    for (const auto& reference : referencesIn(credential.of(text))) {
        if (reference.name == bracesVariable && reference.escape == Escape::Raw)
            continue;
        parts.back().end = credential.start + reference.start;
        parts.push_back({credential.start + reference.end, credential.end});
    }
    const auto couldBeSecret = [&](Span part) {
        const auto written = withBracesWrittenOut(part.of(text));
        return std::ranges::any_of(split(written, " ;,"), [](auto word) {
            return word.size() >= shortestSecret && !word.ends_with('=');
        });
    };
    if (parts.size() > 1 && std::ranges::none_of(parts, couldBeSecret))
        return {};
    std::erase_if(parts, [](Span part) { return part.start == part.end; });
    return parts;
}

std::string withVariables(std::string_view text, Syntax syntax,
                          const std::vector<Credential>& credentials, const Keeper& keep)
{
    if (credentials.empty())
        return std::string(text);
    const auto landmarks = landmarksIn(text, syntax);
    const auto uncertain = uncertainFrom(text, syntax, credentials);
    std::string result;
    Escaper escaper(syntax);
    std::size_t copied = 0;
    const auto replace = [&](Span piece, const std::string& name) {
        const auto before = Span{copied, piece.start}.of(text);
        const auto written = withBracesWrittenOut(piece.of(text));
        copied = piece.end;
        escaper.pass(before);
        const auto slot = escaper.slotBefore(text.substr(copied));
        escaper.passValue(written);
        const bool mustBeRaw =
            piece.start >= uncertain && slot != Slot::Query && percentEncoded(written) != written;
        const auto [value, escape] =
            mustBeRaw ? std::pair(written, Escape::Raw) : valueWrittenAs(written, slot);
        result.append(before).append(referenceTo(keep(name, value), escape));
    };
    for (const auto& credential : credentials) {
        for (const auto part : literalPartsOf(text, credential.span)) {
            for (const auto piece : piecesOf(text, part, landmarks))
                replace(piece, credential.name);
        }
    }
    return result.append(text.substr(copied));
}

} // namespace ratescope
