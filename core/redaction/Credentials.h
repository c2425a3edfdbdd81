#pragma once

#include "core/redaction/KnownSecrets.h"
#include "core/redaction/NamedValues.h"
#include "core/redaction/SecretMarks.h"
#include "core/redaction/SecretNames.h"

namespace ratescope {

/// In a request, a value that merely looks random is a secret. What a server writes is full of
/// such ids, which are wanted for telling one response from another.
enum class Author : std::uint8_t { User, Server };

struct CredentialSearch {
    const SecretMarks& marks;
    /// What the text is the value of: a field, `pathMark` for a URL, `bodyMark`, or nothing.
    std::string_view name;
    Syntax syntax = Syntax::Plain;
    Author author = Author::User;
    /// Values to find wherever they stand.
    const KnownSecrets* known = nullptr;
    /// The secret name that another row of its table gives the text, if one does.
    std::string_view label;
    /// The same for the values within the text, by where they start.
    const std::map<std::size_t, std::string>* labelsWithin = nullptr;
};

/// A stretch of text that is a credential, or that stands where one would.
struct Credential {
    Span span;
    /// What to call its variable.
    std::string name;
};

struct Inspection {
    /// By where they start. The text itself is one, if it has a name.
    std::vector<NamedValue> values;
    /// In order and without overlaps. One may hold {{references}}.
    std::vector<Credential> credentials;
};

/// Finds credentials by the user's marks, the name beside them, their place in a URL, the shape of
/// a well-known kind of key, or by how random they look, in every reading of the text.
Inspection inspect(std::string_view text, const CredentialSearch& search);

/// By the user's marks, or else by the name itself.
bool holdsSecret(std::string_view name, const SecretMarks& marks);
bool isAmong(const std::vector<std::string>& marked, std::string_view name);

/// Whether a secret could as well be there by chance: a short one, or a plain word.
bool isCommonplace(std::string_view value);

/// `text` with each of `found`, which are in order and have a `span`, replaced.
template <class Found, class Replacement>
std::string withReplaced(std::string_view text, const std::vector<Found>& found,
                         Replacement replacement)
{
    std::string result;
    std::size_t copied = 0;
    for (const auto& one : found) {
        result.append(Span{copied, one.span.start}.of(text)).append(replacement(one));
        copied = one.span.end;
    }
    return result.append(text.substr(copied));
}

} // namespace ratescope
