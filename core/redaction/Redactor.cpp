#include "core/redaction/Redactor.h"

#include "core/base/Text.h"
#include "core/redaction/Credentials.h"

#include <algorithm>
#include <array>

namespace ratescope {

void Redactor::add(std::string_view name, std::string_view value)
{
    known_.add(name, value);
    for (const auto& part : partsOfSecret(value))
        known_.add(name, part);
}

void Redactor::addSecretsOfRequest(std::string_view url, const Headers& headers,
                                   std::string_view body)
{
    const auto search = [this](std::string_view text, std::string_view name, Syntax syntax) {
        for (const auto& found : inspect(text, {marks_, name, syntax}).credentials)
            add(found.name, found.span.of(text));
    };
    search(url, pathMark, Syntax::Url);
    search(body, bodyMark, Syntax::Plain);
    for (const auto& [name, value] : headers) {
        search(value, name, Syntax::Plain);
        if (!isPlainHeader(name) && !isCommonplace(value))
            add(secretVariableFor(name), value);
    }
}

std::vector<Redactor::Key> Redactor::unknownKeysIn(std::string_view address) const
{
    const auto left = withoutKnownSecrets(address);
    std::vector<Key> keys;
    for (const auto& found : inspect(left, {marks_, pathMark, Syntax::Url}).credentials) {
        if (const auto key = found.span.of(left); key.find("{{") == std::string_view::npos)
            keys.push_back({found.name, std::string(key)});
    }
    return keys;
}

bool Redactor::isPlainHeader(std::string_view name) const
{
    static constexpr std::array plainStarts{
        "accept",          "content-",          "if-",        "host",
        "user-agent",      "connection",        "cache-",     "range",
        "expect",          "transfer-encoding", "sec-fetch-", "ratelimit-",
        "x-stainless-",    "amz-sdk-",          "retry-",     "x-retry-",
        "idempotency-key", "x-idempotency-key"};
    const auto word = lowered(name);
    return !holdsSecret(name, marks_) &&
           (isAmong(marks_.plain, name) || kindOfName(name) == NameKind::Public ||
            std::ranges::any_of(plainStarts, [&](auto start) { return word.starts_with(start); }));
}

std::string Redactor::withoutKnownSecrets(std::string_view text) const
{
    return withReplaced(text, known_.find(Readings(text)),
                        [](const KnownSecrets::Match& match) { return referenceTo(match.name); });
}

std::string Redactor::redactedValueOf(std::string_view name, std::string_view text) const
{
    const auto known = withoutKnownSecrets(text);
    const auto found = inspect(known, {.marks = marks_, .name = name, .author = Author::Server});
    return withReplaced(known, found.credentials, [&](const Credential& credential) {
        const auto value = credential.span.of(known);
        const bool alreadyHidden = value.ends_with("}}") && value.rfind("{{") == 0;
        return alreadyHidden ? value : hiddenValue;
    });
}

std::string Redactor::redacted(std::string_view text) const
{
    return redactedValueOf({}, text);
}

Headers Redactor::redacted(Headers headers) const
{
    for (auto& header : headers) {
        header.value = redactedValueOf(header.name, header.value);
        header.name = withoutKnownSecrets(header.name);
    }
    return headers;
}

} // namespace ratescope
