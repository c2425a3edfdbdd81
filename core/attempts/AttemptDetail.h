#pragma once

#include "core/http/Header.h"
#include "core/redaction/Redactor.h"

#include <memory>
#include <optional>

namespace ratescope {

/// The parts of an attempt that have no fixed size. Free of secrets.
struct AttemptDetail {
    std::string method;
    std::string url;
    Headers requestHeaders;
    Headers responseHeaders;
    /// Only its start, and usually only of a failure.
    std::string body;
    std::uint64_t bodySize = 0;
    /// What was read and from where, and what the network said.
    std::vector<std::string> notes;

    bool operator==(const AttemptDetail&) const = default;
};

/// A detail as it went over the wire. It can be read only redacted, and that work falls to the
/// reader, not to the sending thread.
class SealedDetail {
public:
    SealedDetail(AttemptDetail raw, std::size_t bodyKept, std::shared_ptr<const Redactor> redactor)
        : raw_(std::move(raw)), bodyKept_(bodyKept), redactor_(std::move(redactor))
    {
    }

    /// The request is a watched client's, so nobody has said which of its values are secret.
    /// `bodyStart` is only searched for them, in case the response repeats one.
    void markAsForeign(std::string bodyStart) { foreignBody_ = std::move(bodyStart); }

    /// Where the call began, if a redirect may have led it elsewhere since.
    void setFirstUrl(std::string url) { firstUrl_ = std::move(url); }

    AttemptDetail redacted() const;
    /// Roughly the memory that it takes.
    std::size_t bytes() const;

private:
    /// An address that the server gave is judged as one that the user typed, since it is there to
    /// become a request.
    std::vector<Redactor::Key> keysOfGivenAddresses() const;
    AttemptDetail redactedBy(const Redactor& redactor) const;

    AttemptDetail raw_;
    std::size_t bodyKept_;
    std::shared_ptr<const Redactor> redactor_;
    std::optional<std::string> foreignBody_;
    std::optional<std::string> firstUrl_;
};

} // namespace ratescope
