#include "core/settings/SettingBuilder.h"

namespace ratescope {
namespace {

Codec<Protocol> httpVersion()
{
    auto codec = choiceOf<Protocol>();
    codec.parse = [](std::string_view text) {
        auto word = keyword(text);
        std::erase_if(word, [](char c) { return c == '/' || c == '-'; });
        if (word == "http1.1" || word == "1.1")
            return Protocol::Http1;
        return word == "http2" || word == "h2" || word == "2" ? Protocol::Http2
                                                              : parseName<Protocol>(text);
    };
    return codec;
}

} // namespace

std::vector<Setting> connectionSettings()
{
    constexpr auto connection = &Profile::connection;
    const auto path = textOf(SettingKind::Path);
    return {
        settingAt<connection, &Connection::protocol>(
            {.key = "connection.protocol",
             .label = "Protocol",
             .help = "HTTP/1.1, or HTTP/2: negotiated over https, assumed over http."},
            httpVersion()),
        settingAt<connection, &Connection::streams>(
            {.key = "connection.streams",
             .label = "Streams",
             .help =
                 "Requests in flight on one HTTP/2 connection. Keep it within the server's limit.",
             .applies = [](const Profile& p) { return p.connection.protocol == Protocol::Http2; }},
            countFrom(1, 100)),
        settingAt<connection, &Connection::redirects>(
            {.key = "connection.redirects",
             .label = "Follow redirects",
             .help = "Which redirects are followed. No header or body of yours goes to another "
                     "origin."},
            choiceOf<Redirects>()),
        settingAt<connection, &Connection::proxy>(
            {.key = "connection.proxy",
             .label = "Proxy",
             .help = "system (from the environment), none, or an http:// or socks5:// URL."},
            textOf(SettingKind::Text)),
        settingAt<connection, &Connection::verifyCertificate>(
            {.key = "connection.verify",
             .label = "Check certificates",
             .help = "Whether the server's certificate must be valid."},
            onOff()),
        settingAt<connection, &Connection::caFile>(
            {.key = "connection.ca",
             .label = "Extra CA",
             .help = "PEM certificates to trust besides the system's."},
            path),
        settingAt<connection, &Connection::clientCertificateFile>(
            {.key = "connection.cert",
             .label = "Client certificate",
             .help = "A PEM certificate, with its chain, to present to the server."},
            path),
        settingAt<connection, &Connection::clientKeyFile>(
            {.key = "connection.key",
             .label = "Client key",
             .help = "Its unencrypted PEM key, if that is in a file of its own."},
            path),
    };
}

} // namespace ratescope
