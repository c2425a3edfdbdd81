#include "core/probe/search/Split.h"

#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// Each try is two fits, and this many streaks show the first limit well enough to keep under it.
constexpr std::size_t mostStreaksKept = 8;

} // namespace

std::optional<SureRoom> firstOfTwoLimits(Trace evidence, bool allowsEarlierUse)
{
    const FitEffort effort{.seed = evidence.size(), .triesQuickBuckets = false};
    const auto streaks = streaksOf(evidence);
    // Every acceptance speaks of both. The refusals from some streak on may be the second's.
    std::vector<Observation> early(evidence.begin(), evidence.end());
    for (auto kept = std::min(streaks.size(), mostStreaksKept + 1); kept-- > 1;) {
        for (auto& seen : std::span(early).subspan(streaks[kept].first))
            seen.admission = seen.refused() ? Admission::Unknown : seen.admission;
        auto first = diagnosePlainly(early, effort);
        if (first.fitsUnspent() || !allowsEarlierUse)
            std::erase_if(first.candidates, [](const Candidate& c) { return !c.fitsUnspent; });
        if (first.candidates.empty())
            continue;
        const std::array room{sureRoomOf(first.candidates)};
        const auto second = diagnose(blamedBeyond(room, evidence), effort);
        if (allowsEarlierUse ? !second.candidates.empty() : second.fitsUnspent())
            return room[0];
    }
    return std::nullopt;
}

} // namespace ratescope
