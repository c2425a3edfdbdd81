#pragma once

#include "core/request/Variables.h"

namespace ratescope {

/// What may follow a variable's name, as in {{name:raw}}, to say how its value is written.
enum class Escape : std::uint8_t {
    /// As the place where it stands needs.
    Auto,
    /// As it is, but for what would cut a URL short.
    Raw,
    /// Percent-encoded, wherever it stands.
    Url,
    /// Escaped as inside a JSON string, wherever it stands.
    Json,
    /// In base64 if it is "user:password" or "user password", as after "Authorization: Basic".
    Basic,
};
constexpr auto namesOf(Escape)
{
    return names("auto", "raw", "url", "json", "basic");
}

/// Where a reference stands.
enum class Slot : std::uint8_t {
    Plain,
    /// A URL's scheme, host or port, or several of its parts at once.
    UrlStart,
    UserInfo,
    Path,
    /// With nothing after it that could not follow a query.
    PathEnd,
    Query,
    Form,
    JsonString,
};

/// Follows a text from its start, to know what a value at the current place must be safe for.
class Escaper {
public:
    explicit Escaper(Syntax syntax) : syntax_(syntax) {}

    void pass(std::string_view text);
    /// A value may bring a URL's first parts with it, but opens no JSON string.
    void passValue(std::string_view text);
    /// `rest` is the text that follows the value.
    Slot slotBefore(std::string_view rest) const;
    std::string escaped(const std::string& value, std::string_view rest = {}) const;

private:
    Syntax syntax_;
    Slot urlPart_ = Slot::UrlStart;
    std::string urlStart_;
    bool inString_ = false;
    bool afterBackslash_ = false;
};

struct Reference {
    std::size_t start = 0;
    std::size_t end = 0;
    std::string_view name;
    Escape escape = Escape::Auto;
};

std::vector<Reference> referencesIn(std::string_view text);
/// "{{name:raw}}"
std::string referenceTo(std::string_view name, Escape escape);
std::string rawReferenceTo(std::string_view name);

/// The variable that holds "{{" where that is text. A value is not searched for references again.
inline constexpr std::string_view bracesVariable = "openBraces";
inline constexpr std::string_view openingBraces = "{{";
/// `text` with "{{" back in the place of each raw reference to that variable.
std::string withBracesWrittenOut(std::string_view text);

std::string escapedFor(Slot slot, Escape escape, const std::string& value);

std::string
withReferencesReplaced(std::string_view text, Syntax syntax,
                       const std::function<std::string(const Reference&, Slot)>& replace);

/// `text` with `escape` written into each of its references.
std::string withEveryEscape(std::string_view text, Escape escape);

/// Applies `encode` to the stretches of text between the references.
std::string encodedAroundReferences(std::string_view text,
                                    const std::function<std::string(std::string_view)>& encode);

struct WholeRange {
    std::int64_t lowest = 0;
    std::int64_t highest = 0;
};

/// What "$randomInt" or "$randomInt 1 100" draws from, both ends included. Nothing for other names.
/// Throws InputError if the ends are the wrong way round.
std::optional<WholeRange> randomRangeOf(std::string_view name);

} // namespace ratescope
