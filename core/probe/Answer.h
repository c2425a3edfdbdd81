#pragma once

#include "core/probe/ProbeResult.h"

namespace ratescope {

/// The limits that were tested, and then those that are only advertised.
std::vector<ProbedLimit> limitsIn(const ProbeResult& result);
/// The one that binds a long job, if the verdict is Limited.
std::optional<ProbedLimit> bindingLimitOf(const ProbeResult& result);
/// Set when the verdict is Limited, unless only concurrency is.
std::optional<SustainedRate> sustainedRateOf(const ProbeResult& result);

/// The limit as a model would take it: with a hint if the headers proved true, and no source.
Limit modelOf(const ProbedLimit& found, const ProbeResult& result);
/// The models of all the limits. Empty where they would promise too much, as something else
/// refuses.
Limits modelsOf(const ProbeResult& result);

/// What to keep in the profile: the same limits, each with its source, intervals and tested span.
std::optional<FoundLimit> foundLimitOf(const ProbeResult& result);

/// How long the API went on refusing, if it never accepted again after the first refusal.
std::optional<Duration> timeWithoutRecovery(const ProbeResult& result);
/// The models worth listing for want of an answer. Before any recovery, they would be made up.
std::span<const Candidate> openCandidatesOf(const ProbeResult& result);

/// What an inconclusive probe leaves to choose from: each candidate, and the fastest pace that was
/// held. Each comes with the limits that were found.
struct Adoptable {
    std::string title;
    Limits limits;
};
std::vector<Adoptable> adoptablesOf(const ProbeResult& result);

} // namespace ratescope
