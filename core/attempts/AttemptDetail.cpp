#include "core/attempts/AttemptDetail.h"

namespace ratescope {

AttemptDetail SealedDetail::redacted() const
{
    if (!foreignBody_)
        return redactedBy(*redactor_);
    auto redactor = *redactor_;
    redactor.addSecretsOfRequest(raw_.url, raw_.requestHeaders, *foreignBody_);
    if (const auto* location = findHeader(raw_.responseHeaders, "location"))
        redactor.addSecretsOfRequest(location->value, {}, {});
    auto detail = redactedBy(redactor);
    for (auto& header : detail.requestHeaders) {
        if (!redactor.isPlainHeader(header.name))
            header.value = hiddenValue;
    }
    return detail;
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
               (foreignBody_ ? foreignBody_->size() : 0);
    for (const auto* headers : {&raw_.requestHeaders, &raw_.responseHeaders}) {
        for (const auto& header : *headers)
            sum += sizeof(header) + header.name.size() + header.value.size();
    }
    for (const auto& note : raw_.notes)
        sum += sizeof(std::string) + note.size();
    return sum;
}

} // namespace ratescope
