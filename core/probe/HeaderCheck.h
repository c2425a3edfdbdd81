#pragma once

#include "core/attempts/Attempt.h"
#include "core/probe/ProbeFindings.h"

namespace ratescope {

enum class HintTruth : std::uint8_t { Right, TooShort, TooLong };
constexpr auto namesOf(HintTruth)
{
    return names("right", "too-short", "too-long");
}

/// What the headers said, against what the server did. Each is unset if they did not say it, or
/// if nothing was measured to hold it against.
struct HeaderCheck {
    std::optional<double> advertisedLimit;
    std::optional<bool> limitIsTrue;
    std::optional<bool> remainingIsTrue;
    std::optional<HintTruth> hints;

    bool hintsInWholeSeconds = true;
    /// Refusals gave their waits in Retry-After, the only hint that most clients read. Attempts do
    /// not keep where a hint came from, so only a probe knows.
    bool hintsInRetryAfter = false;
    /// A limit was found that they do not speak of.
    bool leaveOutLimit = false;

    std::optional<bool> truthful() const;
    /// The style in which a model of that limit would say as much as the server truthfully did.
    HintStyle styleOf(const ProbedLimit& found) const;
};

HeaderCheck checkHeaders(std::span<const Attempt> attempts, const ProbeFindings& findings);

} // namespace ratescope
