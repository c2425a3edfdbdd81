#include "core/probe/Ending.h"

namespace ratescope {

std::optional<ProbeEnding> dangerIn(std::span<const Attempt> attempts, bool anyAccepted)
{
    const auto& last = attempts.back();
    if (last.status == 401)
        return ProbeEnding::Unauthorised;
    if (last.outcome == Outcome::Permanent && last.status == 0)
        return ProbeEnding::Unreachable;
    // The very same request was good enough a moment ago.
    if (last.outcome == Outcome::Permanent)
        return anyAccepted ? ProbeEnding::Banned : ProbeEnding::Rejected;

    const auto latest = attempts.last(std::min<std::size_t>(attempts.size(), 10));
    const auto failures = std::ranges::count(latest, Outcome::Transient, &Attempt::outcome);
    if (failures < (anyAccepted ? 5 : 3))
        return std::nullopt;
    return !anyAccepted && last.delivery == Delivery::Unsent ? ProbeEnding::Unreachable
                                                             : ProbeEnding::Failing;
}

} // namespace ratescope
