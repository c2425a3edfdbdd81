#pragma once

#include "core/profile/Profile.h"

namespace ratescope {

/// Text, or a variable that is filled in only where the exported request runs.
struct Piece {
    /// For a variable, its name as an environment variable, or "$call", "$guid", "$timestamp",
    /// "$isoTimestamp" or "$randomInt".
    std::string text;
    bool isVariable = false;
    /// Plain, Form or Json: how the variable's value has to be escaped.
    Syntax escape = Syntax::Plain;
};

using Pieces = std::vector<Piece>;

/// A profile's request as it goes on the wire, with gaps for its secrets and generated values.
struct RequestOutline {
    struct Part {
        Field field;
        Pieces name;
        Pieces value;
    };

    std::string method;
    Pieces url;
    std::vector<std::pair<std::string, Pieces>> headers;
    /// "user:password", not yet encoded.
    std::optional<Pieces> basicAuth;
    /// The body is one of these three, or there is none.
    std::optional<Pieces> body;
    std::string bodyFile;
    std::vector<Part> parts;
    Pieces proxy;

    /// The environment variables that it needs.
    VariableNames variables;
    std::vector<std::string> notes;
};

/// When a multipart body is given as parts, and not as the text they add up to.
enum class AsParts : std::uint8_t { Always, OnlyWithFiles };

/// Throws an InputError for a request that could not be sent.
RequestOutline outlineOf(Profile profile, AsParts asParts);

} // namespace ratescope
