#include "core/settings/SettingBuilder.h"

namespace ratescope {
namespace {

template <AuthKind kind>
bool authIs(const Profile& profile)
{
    return profile.request.auth.kind == kind;
}

} // namespace

std::vector<Setting> authSettings()
{
    constexpr auto request = &Profile::request;
    constexpr auto auth = &Request::auth;
    const auto text = textOf(SettingKind::Text);
    const auto secret = textOf(SettingKind::Secret);
    return {
        settingAt<request, auth, &Auth::kind>(
            {.key = "auth.type", .label = "Type", .help = "How the request proves who sends it."},
            choiceOf<AuthKind>()),
        settingAt<request, auth, &Auth::token>({.key = "auth.token",
                                                .label = "Token",
                                                .help = "The bearer token.",
                                                .applies = authIs<AuthKind::Bearer>},
                                               secret),
        settingAt<request, auth, &Auth::user>({.key = "auth.user",
                                               .label = "User",
                                               .help = "The user name for basic auth.",
                                               .applies = authIs<AuthKind::Basic>},
                                              text),
        settingAt<request, auth, &Auth::password>({.key = "auth.password",
                                                   .label = "Password",
                                                   .help = "The password for basic auth.",
                                                   .applies = authIs<AuthKind::Basic>},
                                                  secret),
        settingAt<request, auth, &Auth::keyName>(
            {.key = "auth.key-name",
             .label = "Name",
             .help = "The header or query parameter that carries the API key.",
             .applies = authIs<AuthKind::ApiKey>},
            text),
        settingAt<request, auth, &Auth::key>({.key = "auth.key",
                                              .label = "Key",
                                              .help = "The API key.",
                                              .applies = authIs<AuthKind::ApiKey>},
                                             secret),
        settingAt<request, auth, &Auth::keyPlace>({.key = "auth.key-in",
                                                   .label = "Send in",
                                                   .help = "Where the API key goes.",
                                                   .applies = authIs<AuthKind::ApiKey>},
                                                  choiceOf<KeyPlace>()),
        settingAt<request, auth, &Auth::tokenUrl>(
            {.key = "auth.token-url",
             .label = "Token URL",
             .help = "Where OAuth 2 client credentials are traded for a token.",
             .applies = authIs<AuthKind::OAuth2>},
            text),
        settingAt<request, auth, &Auth::clientId>({.key = "auth.client-id",
                                                   .label = "Client ID",
                                                   .help = "The OAuth 2 client's ID.",
                                                   .applies = authIs<AuthKind::OAuth2>},
                                                  text),
        settingAt<request, auth, &Auth::clientSecret>({.key = "auth.client-secret",
                                                       .label = "Client secret",
                                                       .help = "The OAuth 2 client's secret.",
                                                       .applies = authIs<AuthKind::OAuth2>},
                                                      secret),
        settingAt<request, auth, &Auth::scope>({.key = "auth.scope",
                                                .label = "Scope",
                                                .help = "The OAuth 2 scopes, separated by spaces.",
                                                .applies = authIs<AuthKind::OAuth2>},
                                               text),
        settingAt<request, auth, &Auth::clientAuth>(
            {.key = "auth.client-auth",
             .label = "Send client in",
             .help = "Whether the client's ID and secret go in a basic header or in the form.",
             .applies = authIs<AuthKind::OAuth2>},
            choiceOf<ClientAuth>()),
    };
}

} // namespace ratescope
