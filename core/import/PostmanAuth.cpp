#include "core/import/PostmanAuth.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Version 2.0 has an object where 2.1 has a list of keys and values.
Json attributesOf(const Json& written)
{
    if (!written.is_array())
        return written;
    auto attributes = Json::object();
    for (const auto& attribute : written)
        attributes[textAt(attribute, "key")] = member(attribute, "value");
    return attributes;
}

Auth readPostmanOAuth(const Json& attributes, Notes& notes)
{
    if (textAt(attributes, "grant_type") == "client_credentials")
        return {.kind = AuthKind::OAuth2,
                .tokenUrl = textAt(attributes, "accessTokenUrl"),
                .clientId = textAt(attributes, "clientId"),
                .clientSecret = textAt(attributes, "clientSecret"),
                .scope = textAt(attributes, "scope"),
                .clientAuth = textAt(attributes, "client_authentication") == "body"
                                  ? ClientAuth::Body
                                  : ClientAuth::Basic};
    addNote(notes, "Of OAuth 2, only client credentials are renewed. This request sends a fixed "
                   "bearer token.");
    const auto token = textAt(attributes, "accessToken");
    return {.kind = AuthKind::Bearer, .token = token.empty() ? "{{ACCESS_TOKEN}}" : token};
}

} // namespace

Auth readPostmanAuth(const Json& auth, Notes& notes)
{
    const auto type = keyword(textAt(auth, "type"));
    const auto attributes = attributesOf(member(auth, type));
    if (type == "bearer") {
        const auto token = textAt(attributes, "token");
        return {.kind = AuthKind::Bearer, .token = token.empty() ? "{{API_TOKEN}}" : token};
    }
    if (type == "basic")
        return {.kind = AuthKind::Basic,
                .user = textAt(attributes, "username"),
                .password = textAt(attributes, "password")};
    if (type == "apikey") {
        const auto name = textAt(attributes, "key");
        return {.kind = AuthKind::ApiKey,
                .keyName = name.empty() ? Auth().keyName : name,
                .key = textAt(attributes, "value"),
                .keyPlace =
                    textAt(attributes, "in") == "query" ? KeyPlace::Query : KeyPlace::Header};
    }
    if (type == "oauth2")
        return readPostmanOAuth(attributes, notes);
    if (!type.empty() && type != "noauth")
        addNote(notes,
                fmt::format("The {:.20} auth was left out: RateScope has no such auth.", type));
    return {};
}

} // namespace ratescope
