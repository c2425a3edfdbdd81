#include "core/request/References.h"

#include "core/request/Encoding.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <re2/re2.h>

namespace ratescope {
namespace {

constexpr const char* namePattern = R"(\$?[\pL_][\pL\pN_.-]*)";
/// Fifteen digits are exact in every language that a request is exported to.
constexpr const char* boundPattern = R"(-?\d{1,15})";

std::string basicCredentials(std::string pair)
{
    // Neither is a character of base64, so a value without them is encoded already.
    const auto separator = pair.find_first_of(": ");
    if (separator == std::string::npos)
        return pair;
    if (pair.find(':') == std::string::npos)
        pair[separator] = ':';
    return base64Encoded(pair);
}

/// Tells "items?page=2" from "why?".
bool bringsQuery(std::string_view value)
{
    return value.starts_with('?') || value.find('=', value.find('?')) != std::string_view::npos;
}

} // namespace

void Escaper::pass(std::string_view text)
{
    for (const char c : text) {
        inString_ ^= c == '"' && !afterBackslash_;
        afterBackslash_ = c == '\\' && !afterBackslash_;
    }
    passValue(text);
}

void Escaper::passValue(std::string_view text)
{
    for (; syntax_ == Syntax::Url && urlPart_ != Slot::Query && !text.empty();
         text.remove_prefix(1)) {
        if (text.front() == '?')
            urlPart_ = Slot::Query;
        else if (text.front() == '/' && !urlStart_.ends_with(':') && !urlStart_.ends_with(":/"))
            urlPart_ = Slot::Path;
        else if (urlPart_ == Slot::UrlStart)
            urlStart_ += text.front();
    }
}

Slot Escaper::slotBefore(std::string_view rest) const
{
    constexpr std::size_t longestUserInfo = 1000;
    if (syntax_ == Syntax::Form)
        return Slot::Form;
    if (syntax_ != Syntax::Url)
        return syntax_ == Syntax::Json && inString_ ? Slot::JsonString : Slot::Plain;
    if (urlPart_ == Slot::Path && (rest.empty() || rest.starts_with('&') || rest.starts_with("{{")))
        return Slot::PathEnd;
    if (urlPart_ != Slot::UrlStart)
        return urlPart_;
    if (urlStart_.empty())
        return rest.empty() ? Slot::Plain : Slot::UrlStart;
    rest = rest.substr(0, longestUserInfo);
    return rest.find('@') < rest.find_first_of("/?#") ? Slot::UserInfo : Slot::UrlStart;
}

std::string Escaper::escaped(const std::string& value, std::string_view rest) const
{
    return escapedFor(slotBefore(rest), Escape::Auto, value);
}

std::vector<Reference> referencesIn(std::string_view text)
{
    static const RE2 pattern(
        fmt::format(R"(\{{\{{ *((?i:\$randomInt) {1} {1}|{0})(?::(raw|url|json|basic))? *\}}\}})",
                    namePattern, boundPattern));
    std::vector<Reference> found;
    if (text.find("{{") == std::string_view::npos)
        return found;
    std::array<re2::StringPiece, 3> match;
    for (std::size_t from = 0; pattern.Match({text.data(), text.size()}, from, text.size(),
                                             RE2::UNANCHORED, match.data(), 3);) {
        const auto start = static_cast<std::size_t>(match[0].data() - text.data());
        from = start + match[0].size();
        found.push_back({start,
                         from,
                         {match[1].data(), match[1].size()},
                         match[2].empty() ? Escape::Auto
                                          : parseName<Escape>({match[2].data(), match[2].size()})});
    }
    return found;
}

std::string referenceTo(std::string_view name, Escape escape)
{
    return escape == Escape::Auto ? referenceTo(name)
                                  : referenceTo(fmt::format("{}:{}", name, nameOf(escape)));
}

std::string rawReferenceTo(std::string_view name)
{
    return referenceTo(name, Escape::Raw);
}

std::string withBracesWrittenOut(std::string_view text)
{
    return boost::replace_all_copy(std::string(text), rawReferenceTo(bracesVariable),
                                   openingBraces);
}

std::string escapedFor(Slot slot, Escape escape, const std::string& value)
{
    if (escape == Escape::Url)
        return percentEncoded(value);
    if (escape == Escape::Json)
        return jsonEscaped(value);
    if (escape == Escape::Basic)
        return basicCredentials(value);
    const bool isRaw = escape == Escape::Raw;
    switch (slot) {
    case Slot::Plain: break;
    case Slot::UrlStart: return percentEncodedOnly(value, "#");
    case Slot::UserInfo: return percentEncodedOnly(value, "#?/@");
    case Slot::Path: return percentEncodedOnly(value, isRaw ? "#" : "#?");
    case Slot::PathEnd: return percentEncodedOnly(value, isRaw || bringsQuery(value) ? "#" : "#?");
    case Slot::Query: return isRaw ? percentEncodedOnly(value, "#") : percentEncoded(value);
    case Slot::Form: return isRaw ? value : percentEncoded(value);
    case Slot::JsonString: return isRaw ? value : jsonEscaped(value);
    }
    return value;
}

std::string
withReferencesReplaced(std::string_view text, Syntax syntax,
                       const std::function<std::string(const Reference&, Slot)>& replace)
{
    std::string result;
    Escaper escaper(syntax);
    std::size_t copied = 0;
    for (const auto& reference : referencesIn(text)) {
        const auto before = text.substr(copied, reference.start - copied);
        copied = reference.end;
        escaper.pass(before);
        const auto replacement = replace(reference, escaper.slotBefore(text.substr(copied)));
        escaper.passValue(replacement);
        result.append(before).append(replacement);
    }
    return result.append(text.substr(copied));
}

std::string withEveryEscape(std::string_view text, Escape escape)
{
    return withReferencesReplaced(text, Syntax::Plain, [&](const Reference& reference, Slot) {
        return referenceTo(reference.name, escape);
    });
}

std::string encodedAroundReferences(std::string_view text,
                                    const std::function<std::string(std::string_view)>& encode)
{
    std::string result;
    std::size_t copied = 0;
    for (const auto& reference : referencesIn(text)) {
        result.append(encode(text.substr(copied, reference.start - copied)))
            .append(referenceTo(reference.name, reference.escape));
        copied = reference.end;
    }
    return result.append(encode(text.substr(copied)));
}

bool isVariableName(std::string_view name)
{
    static const RE2 pattern(namePattern);
    return !isGenerated(name) && RE2::FullMatch({name.data(), name.size()}, pattern);
}

std::optional<WholeRange> randomRangeOf(std::string_view name)
{
    static const RE2 pattern(fmt::format(R"((?i:\$randomInt) ({0}) ({0}))", boundPattern));
    WholeRange range{0, 1000};
    if (generatedVariableNamed(name) != "$randomInt" &&
        !RE2::FullMatch({name.data(), name.size()}, pattern, &range.lowest, &range.highest))
        return std::nullopt;
    if (range.lowest > range.highest)
        throw InputError(referenceTo(name), "needs the lower number first");
    return range;
}

} // namespace ratescope
