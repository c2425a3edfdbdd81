#include "core/redaction/SecretNames.h"

#include "core/base/Text.h"
#include "core/redaction/Characters.h"
#include "core/request/DotEnv.h"

#include <re2/re2.h>

namespace ratescope {
namespace {

/// "X-Api-Key", "xApiKey" and "x[api][key]" all give "x_api_key".
std::string wordsOf(std::string_view name)
{
    std::string words;
    char previous = ' ';
    for (const char c : name) {
        const bool startsWord = !isAlphanumeric(previous) || (isUpper(c) && !isUpper(previous));
        if (isAlphanumeric(c) && startsWord && !words.empty())
            words += '_';
        if (isAlphanumeric(c))
            words += c;
        previous = c;
    }
    return lowered(words);
}

} // namespace

NameKind kindOfName(std::string_view name)
{
    static const RE2 harmless(
        "(page|next|continuation|sync|cursor|pagination|delta|skip)_?token$|idempoten|"
        "allow_credentials|(^|_)(cursor|after|before|marker|etag|checksum|digest|sha|sha1|sha256|"
        "md5|sha256_hash|commit|commit_id|revision|boundary|"
        "(request|correlation|trace|span|invocation)_?id|"
        "(sort|partition|primary|foreign|range|row|cache|routing|public|websocket)_?key)$|"
        "^(if_(none_)?match|if_range|traceparent|tracestate|baggage|sentry_trace|b3|x_b3_.*|"
        "x_cloud_trace_context|user_agent|sec_ch_.*|accept(_.*)?|content_type|host|origin)$");
    static const RE2 credential(
        "(token|secret|pass_?(w(or)?d|wort|phrase|code)|credentials?|authorization|"
        "authentication|cookie|signature|assertion|jwt|bearer|hmac|sess(ion)?_?id|saml_?response|"
        "card_?number|code_verifier|mnemonic|"
        "(auth(orization)?|access|security|verification|recovery|device|otp|mfa|pin)_?code|"
        "(api|access|secret|private|auth|app|application|subscription|licen[cs]e|client|master|"
        "service|session|functions|consumer|signing|encryption|admin|account|shared)_?key|"
        "(^|_)(auth|pass|pwd|pswd|pw|psk|sig|session|sid|t?otp|pin|pat|tkn|[cx]srf|canary|"
        "cv[vc]))"
        "(_?(value|v?[0-9]+|confirm(ation)?|again|repeat|first|second|new|old|current|plain|hash|b("
        "ase)?64))?$|"
        "^(x_.*_)?key$|^appid$");
    // As headers and environment variables are written. In a body, "…_key" is mostly a map's.
    static const RE2 vendorKey("(?i:-key)$|^[A-Z0-9_]+_KEY$");
    static const RE2 doubtful(
        "key$|^code$|(^|_)(keys|tokens|secrets|passwords|cookies|creds|ticket)$");
    static const RE2 identifier(
        "(^|_)(u?u?ids?|guids?|tenant|org|organi[sz]ation|project|workspace|team|user|customer|"
        "order|item|parent|owner|resource|audience|scope)$");

    const auto words = wordsOf(name);
    if (RE2::PartialMatch(words, harmless))
        return NameKind::Public;
    if (RE2::PartialMatch(words, credential) ||
        (words.ends_with("_key") && RE2::PartialMatch(std::string(trimmed(name)), vendorKey)))
        return NameKind::Credential;
    if (RE2::PartialMatch(words, doubtful))
        return NameKind::Doubtful;
    return RE2::PartialMatch(words, identifier) ? NameKind::Identifier : NameKind::Ordinary;
}

bool isCredentialName(std::string_view name)
{
    return kindOfName(name) == NameKind::Credential;
}

bool isPinName(std::string_view name)
{
    static const RE2 pin("pass|pwd|pin|otp|cv[vc]|code");
    return RE2::PartialMatch(wordsOf(name), pin);
}

bool isValueName(std::string_view name)
{
    static const RE2 value(
        ".*values?|(.*_)?val|[sv]|text|string|data|content|raw|plain(_?text)?|key|new|old|"
        "current|first|second|confirm(ation)?");
    return RE2::FullMatch(wordsOf(name), value);
}

std::string secretVariableFor(std::string_view name)
{
    auto variable = uppered(wordsOf(name));
    if (variable.empty())
        return "SECRET";
    if (isDigit(variable.front()))
        variable.insert(0, "SECRET_");
    if (!isCredentialName(variable))
        variable += "_SECRET";
    if (!isCredentialName(variable))
        return "SECRET";
    return isSetBySystem(variable) ? "API_" + variable : variable;
}

} // namespace ratescope
