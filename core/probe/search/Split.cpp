#include "core/probe/search/Split.h"

#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// Each try is two fits, and this many streaks show the first limit well enough to keep under it.
constexpr std::size_t mostStreaksKept = 8;
/// A model that is the only one to fit this many is no accident.
constexpr std::size_t streaksToTrustAlone = 4;

} // namespace

std::optional<SureRoom> firstOfTwoLimits(Trace evidence, const Diagnosis& whole)
{
    const bool allowsEarlierUse = whole.candidates.empty();
    const FitEffort effort{.seed = evidence.size(), .quickBuckets = QuickBuckets::Never};
    const auto streaks = streaksOf(evidence);
    const auto mostKept = std::min(streaks.size(), mostStreaksKept + 1);
    // For want of a first limit beside which a second fits: one that leaves no refusal to it, as
    // its room is vague, and then one that had been used before.
    std::optional<SureRoom> alone;
    std::optional<SureRoom> afterEarlierUse;
    // Every acceptance speaks of both. The refusals from some streak on may be the second's.
    std::vector<Observation> early(evidence.begin(), evidence.end());
    for (auto kept = mostKept; kept-- > 1;) {
        for (auto& seen : std::span(early).subspan(streaks[kept].first))
            seen.excuse();
        const auto first = diagnosePlainly(early, effort);
        if (first.candidates.empty() ||
            (!first.fitsUnspent() && (!allowsEarlierUse || afterEarlierUse)))
            continue;
        std::array room{sureRoomOf(first.candidates)};
        // A larger one is a blend of the two.
        if (const auto burst = static_cast<std::uint32_t>(streaks.front().first);
            first.fitsUnspent() && burst > 0)
            room[0].calls = std::min(room[0].calls, burst);
        // The refusal that overthrew a lone model may look like one of its own.
        if (!whole.fitsUnspent() && first.fitsUnspent() && areOneRule(first.candidates) &&
            kept >= streaksToTrustAlone)
            return room[0];
        if (allowsEarlierUse && first.fitsUnspent() && kept > 1 && !alone)
            alone = room[0];
        const auto second = diagnose(blamedBeyond(room, evidence), effort);
        if (allowsEarlierUse ? second.candidates.empty() : !second.fitsUnspent())
            continue;
        if (first.fitsUnspent())
            return room[0];
        afterEarlierUse = room[0];
    }
    return alone ? alone : afterEarlierUse;
}

} // namespace ratescope
