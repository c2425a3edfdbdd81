#include "core/import/CurlOptions.h"

#include "core/base/InputError.h"
#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>

namespace ratescope {
namespace {

constexpr std::string_view shortOptions =
    " #=progress-bar 0=http1.0 1=tlsv1 2=sslv2 3=sslv3 4=ipv4 6=ipv6 :=next A=user-agent "
    "B=use-ascii"
    " C=continue-at D=dump-header E=cert F=form G=get H=header I=head J=remote-header-name K=config"
    " L=location N=no-buffer O=remote-name P=ftp-port Q=quote R=remote-time S=show-error"
    " T=upload-file U=proxy-user X=request Y=speed-limit Z=parallel a=append b=cookie c=cookie-jar"
    " d=data e=referer f=fail g=globoff i=include j=junk-session-cookies k=insecure l=list-only"
    " m=max-time n=netrc o=output p=proxytunnel q=disable r=range s=silent t=telnet-option u=user"
    " v=verbose w=write-out x=proxy y=speed-time z=time-cond ";

/// All of them, carried over or not: the value of any other would be taken for a URL.
constexpr std::string_view optionsWithValues =
    " abstract-unix-socket alt-svc aws-sigv4 cacert capath cert cert-type ciphers config"
    " connect-timeout connect-to continue-at cookie cookie-jar create-file-mode crlfile curves data"
    " data-ascii data-binary data-raw data-urlencode delegation dns-interface dns-ipv4-addr"
    " dns-ipv6-addr dns-servers doh-url dump-header ech egd-file engine etag-compare etag-save"
    " expect100-timeout form form-string ftp-account ftp-alternative-to-user ftp-method ftp-port"
    " ftp-ssl-ccc-mode happy-eyeballs-timeout-ms haproxy-clientip header hostpubmd5 hostpubsha256"
    " hsts interface ip-tos ipfs-gateway json keepalive-cnt keepalive-time key key-type krb libcurl"
    " limit-rate local-port login-options mail-auth mail-from mail-rcpt max-filesize max-redirs"
    " max-time netrc-file noproxy oauth2-bearer output output-dir parallel-max pass pinnedpubkey"
    " preproxy proto proto-default proto-redir proxy proxy-cacert proxy-capath proxy-cert"
    " proxy-cert-type proxy-ciphers proxy-crlfile proxy-header proxy-key proxy-key-type proxy-pass"
    " proxy-pinnedpubkey proxy-service-name proxy-tls13-ciphers proxy-tlsauthtype proxy-tlspassword"
    " proxy-tlsuser proxy-user proxy1.0 pubkey quote random-file range rate referer request"
    " request-target resolve retry retry-delay retry-max-time sasl-authzid service-name socks4"
    " socks4a socks5 socks5-gssapi-service socks5-hostname speed-limit speed-time stderr"
    " telnet-option tftp-blksize time-cond tls-max tls13-ciphers tlsauthtype tlspassword tlsuser"
    " trace trace-ascii trace-config unix-socket upload-file url url-query user user-agent variable"
    " write-out ";

constexpr std::string_view harmlessOptions =
    " basic compressed cookie-jar create-dirs disable dump-header fail fail-early fail-with-body"
    " http1.1 include no-buffer no-progress-meter output output-dir progress-bar remote-header-name"
    " remote-name remote-time show-error show-headers silent stderr trace trace-ascii trace-time"
    " verbose write-out ";

bool isListed(std::string_view list, std::string_view name)
{
    return name.find(' ') == std::string_view::npos &&
           list.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

std::string longNameOf(char letter)
{
    const auto at = shortOptions.find(fmt::format(" {}=", letter));
    if (at == std::string_view::npos)
        throw InputError("a word that begins with a dash is not one of curl's options");
    return std::string(splitOnce(shortOptions.substr(at + 3), ' ').first);
}

} // namespace

std::vector<CurlOption> parseCurlOptions(std::span<const std::string> words)
{
    std::vector<CurlOption> options;
    bool onlyUrls = false;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string_view word = words[at];
        const auto nextWord = [&](const std::string& name) {
            if (++at == words.size())
                throw InputError("--" + name, "needs a value");
            return words[at];
        };
        if (word.starts_with("–") || word.starts_with("—"))
            throw InputError("an option begins with a typographic dash; retype it as - or --");
        if (onlyUrls || !word.starts_with('-')) {
            options.push_back({"url", std::string(word)});
        } else if (word == "--") {
            onlyUrls = true;
        } else if (word.starts_with("--")) {
            const auto equals = word.find('=');
            CurlOption option{std::string(word.substr(0, equals).substr(2))};
            const bool takesValue =
                isListed(optionsWithValues, option.name) || option.name.starts_with("expand-");
            if (equals != std::string_view::npos)
                option.value = word.substr(equals + 1);
            else if (takesValue)
                option.value = nextWord(option.name);
            options.push_back(std::move(option));
        } else {
            for (auto letters = word.substr(1); !letters.empty();) {
                CurlOption option{longNameOf(letters.front())};
                letters.remove_prefix(1);
                if (isListed(optionsWithValues, option.name))
                    option.value = letters.empty() ? nextWord(option.name)
                                                   : std::string(std::exchange(letters, {}));
                options.push_back(std::move(option));
            }
        }
    }
    return options;
}

bool leavesRequestAlone(std::string_view name)
{
    return isListed(harmlessOptions, name);
}

} // namespace ratescope
