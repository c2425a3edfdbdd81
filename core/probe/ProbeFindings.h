#pragma once

#include "core/attempts/ProbeEnding.h"
#include "core/probe/LimitCheck.h"
#include "core/probe/diagnosis/ProbedLimit.h"
#include "core/probe/search/Hold.h"

namespace ratescope {

enum class ProbeStage : std::uint8_t { Survey, Search, Test, Hold, Coverage, Check };
constexpr auto namesOf(ProbeStage)
{
    return names("survey", "search", "test", "hold", "coverage", "check");
}

/// What the stages of a probe have found so far. Each takes it over from the one before.
struct ProbeFindings {
    ProbeStage stage = ProbeStage::Search;
    /// Only those that have passed a test.
    std::vector<ProbedLimit> limits;
    /// What the headers say of limits that the probe could not test.
    std::vector<ProbedLimit> advertised;
    /// Whether the advertised quotas fell and rose as a limiter's would. Unset if not known.
    std::optional<bool> quotasAreTrue;
    /// The names of the job's requests that the probe ended too soon for.
    std::vector<std::string> unmeasured;
    /// One for each limit that the user asked to have checked, in place of a search.
    std::vector<LimitCheck> checks;
    /// Something refuses that is not among them, so they are not the whole answer.
    bool incomplete = false;
    /// The search under way or, after it, the last one.
    Diagnosis diagnosis;
    /// When the hold that is under way began, or will begin.
    std::optional<Instant> holdingSince;
    /// The hold just under the limits, if it met no refusal.
    std::optional<HeldPace> held;
    /// With no model: the fastest pace that was held without a refusal.
    std::optional<HeldPace> fastestHeld;
    /// The very first request was refused, so something else had used the quota.
    bool othersUseQuota = false;
    /// Why the last stage ended, where no budget or danger ended it.
    ProbeEnding ending = ProbeEnding::Settled;
};

} // namespace ratescope
