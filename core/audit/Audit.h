#pragma once

#include "core/audit/BackoffFit.h"
#include "core/audit/Flaws.h"
#include "core/retry/Policy.h"

namespace ratescope {

enum class AuditVerdict : std::uint8_t {
    Harmless,
    Harmful,
    /// No harm was seen, but some case was not.
    Incomplete,
    NoRequest,
    SeveralRequests
};
constexpr auto namesOf(AuditVerdict)
{
    return names("harmless", "harmful", "incomplete", "no-request", "several-requests");
}

/// What the trials say of a client.
struct Audit {
    Trials trials;
    AuditVerdict verdict = AuditVerdict::NoRequest;
    /// The most for one call, and whether it might have made more.
    std::size_t attempts = 0;
    bool wasCutShort = false;
    Waits waits;
    BackoffFit fit;
    std::vector<Flaw> flaws;
    /// The nearest to the client. Nothing unless every case was seen.
    std::optional<Policy> policy;

    /// Otherwise all but the trials is blank.
    bool sawOneCall() const { return verdict < AuditVerdict::NoRequest; }
    bool has(FlawKind kind) const { return std::ranges::count(flaws, kind, &Flaw::kind) > 0; }
};

Audit judge(Trials trials);

} // namespace ratescope
