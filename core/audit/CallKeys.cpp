#include "core/audit/CallKeys.h"

#include "core/base/Text.h"

#include <algorithm>

namespace ratescope {
namespace {

bool holdsAny(std::string_view text, std::initializer_list<std::string_view> parts)
{
    return std::ranges::any_of(parts, [&](auto part) { return containsIgnoringCase(text, part); });
}

} // namespace

CallKeys keysOf(const SeenRequest& request)
{
    // An upload is not searched to its end, since other trials are being timed meanwhile.
    constexpr std::size_t bytesSearched = 16 << 10;
    const std::hash<std::string_view> hash;
    CallKeys keys;
    for (const auto& [name, value] : request.headers) {
        if (isPlainlyKey(name) || holdsAny(name, {"request-id", "requestid", "key", "token"}))
            keys[name] = hash(value);
    }
    for (const auto text : {request.target, request.body.substr(0, bytesSearched)}) {
        if (isPlainlyKey(text))
            keys[std::string(keyInBody)] = hash(text);
    }
    return keys;
}

bool isPlainlyKey(std::string_view name)
{
    return name == keyInBody || holdsAny(name, {"idempoten", "dedup", "repeatability-request",
                                                "ClientToken", "ClientRequestToken"});
}

} // namespace ratescope
