#pragma once

#include "core/http/Header.h"
#include "core/redaction/KnownSecrets.h"
#include "core/redaction/SecretMarks.h"

namespace ratescope {

inline constexpr std::string_view hiddenValue = "[hidden]";

/// Takes secrets out of text that is about to be shown or stored.
class Redactor {
public:
    struct Key {
        std::string name;
        std::string value;
    };

    Redactor() = default;
    explicit Redactor(SecretMarks marks) : marks_(std::move(marks)) {}

    /// From now on `value` is replaced by {{name}}, however it is escaped or encoded.
    void add(std::string_view name, std::string_view value);
    /// Adds all that may be secret in a request that the user has had no chance to mark.
    void addSecretsOfRequest(std::string_view url, const Headers& headers, std::string_view body);
    /// What would be a secret in `address` if the user had typed it, and is not hidden yet.
    std::vector<Key> unknownKeysIn(std::string_view address) const;
    /// Whether a request's header of that name is known to hold no secret.
    bool isPlainHeader(std::string_view name) const;

    /// Also hides what only looks like a credential, such as a token that the server issued.
    std::string redacted(std::string_view text) const;
    Headers redacted(Headers headers) const;

private:
    std::string withoutKnownSecrets(std::string_view text) const;
    std::string redactedValueOf(std::string_view name, std::string_view text) const;

    SecretMarks marks_;
    KnownSecrets known_;
};

} // namespace ratescope
