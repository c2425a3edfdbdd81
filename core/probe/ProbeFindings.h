#pragma once

#include "core/attempts/ProbeEnding.h"
#include "core/limits/Limit.h"
#include "core/probe/LimitCheck.h"
#include "core/probe/diagnosis/Diagnosis.h"

namespace ratescope {

/// A limit that a probe has named. The ranges are in the limit's own unit and in seconds.
struct ProbedLimit {
    /// The estimate, with its habits and its source.
    Limit limit;
    Range capacity;
    /// Both are empty for a limit on concurrency. A bucket's window is the time it takes to fill.
    Range rate = Range::nothing();
    Range window = Range::nothing();
    /// Empty unless the limit has that habit.
    Range lockOut = Range::nothing();
    Range step = Range::nothing();
    /// What the probed request takes of it.
    double costPerCall = 1;
    /// Unset where either answer fits, and `limit` holds only the likelier.
    std::optional<bool> countsRefusals;
    std::optional<Alignment> alignment;
    /// Other algorithms that are the same rule, as several are with room for one request.
    std::vector<Algorithm> alike;
};

/// A stretch of evenly paced requests in which none was refused.
struct HeldPace {
    Rate pace;
    Duration length{};
};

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
    /// Requests were refused although the probe had sent next to nothing for a long time.
    bool othersUseQuota = false;
    /// Why the last stage ended, where no budget or danger ended it.
    ProbeEnding ending = ProbeEnding::Settled;
};

} // namespace ratescope
