#include "core/attempts/AttemptDetail.h"

#include "core/http/Addresses.h"

namespace ratescope {

AttemptDetail SealedDetail::redacted() const
{
    const auto keys = keysOfGivenAddresses();
    if (!foreignBody_ && keys.empty())
        return redactedBy(*redactor_);
    auto redactor = *redactor_;
    if (foreignBody_)
        redactor.addSecretsOfRequest(raw_.url, raw_.requestHeaders, *foreignBody_);
    for (const auto& [name, value] : keys)
        redactor.add(name, value);
    auto detail = redactedBy(redactor);
    for (auto& header : detail.requestHeaders) {
        if (foreignBody_ && !redactor.isPlainHeader(header.name))
            header.value = hiddenValue;
    }
    return detail;
}

std::vector<Redactor::Key> SealedDetail::keysOfGivenAddresses() const
{
    const auto& firstUrl = firstUrl_ ? *firstUrl_ : raw_.url;
    auto addresses = addressesIn(raw_.responseHeaders);
    if (raw_.url != firstUrl)
        addresses.emplace_back(raw_.url);
    std::vector<Redactor::Key> keys;
    for (const auto address : addresses) {
        for (auto& key : redactor_->unknownKeysIn(address)) {
            // What it repeats of the call's own address has been judged already.
            if (firstUrl.find(key.value) == std::string::npos)
                keys.push_back(std::move(key));
        }
    }
    return keys;
}

AttemptDetail SealedDetail::redactedBy(const Redactor& redactor) const
{
    AttemptDetail detail{
        .method = raw_.method,
        .url = redactor.redacted(raw_.url),
        .requestHeaders = redactor.redacted(raw_.requestHeaders),
        .responseHeaders = redactor.redacted(raw_.responseHeaders),
        // Cut only afterwards: half a secret would not be recognised.
        .body = redactor.redacted(raw_.body).substr(0, bodyKept_),
        .bodySize = raw_.bodySize,
    };
    for (const auto& note : raw_.notes)
        detail.notes.push_back(redactor.redacted(note));
    return detail;
}

std::size_t SealedDetail::bytes() const
{
    auto sum = sizeof(SealedDetail) + raw_.method.size() + raw_.url.size() + raw_.body.size() +
               (foreignBody_ ? foreignBody_->size() : 0) + (firstUrl_ ? firstUrl_->size() : 0);
    for (const auto* headers : {&raw_.requestHeaders, &raw_.responseHeaders}) {
        for (const auto& header : *headers)
            sum += sizeof(header) + header.name.size() + header.value.size();
    }
    for (const auto& note : raw_.notes)
        sum += sizeof(std::string) + note.size();
    return sum;
}

} // namespace ratescope
