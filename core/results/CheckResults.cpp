#include "core/results/CheckResults.h"

#include "core/attempts/Client.h"
#include "core/base/Units.h"
#include "core/results/Totals.h"

#include <fmt/format.h>

namespace ratescope {

std::vector<CheckResult> evaluate(const Checks& checks, const Totals& totals,
                                  const Progress& progress)
{
    std::vector<CheckResult> results;
    // A run that no server answered proves nothing about that server.
    const bool answered = totals.count(Delivery::Answered) > 0;
    const auto add = [&](const char* name, bool passed, const std::string& expected,
                         const std::string& seen) {
        results.push_back(
            {name, passed && answered,
             fmt::format("expected {}; saw {}", expected, answered ? seen : "no response at all")});
    };

    if (checks.maxFailed) {
        const auto lost = progress.failed + progress.unfinished();
        add("max-failed", lost <= *checks.maxFailed,
            fmt::format("at most {} failed or unfinished", counted(*checks.maxFailed, "call")),
            grouped(lost));
    }
    if (checks.maxThrottledShare)
        add("max-throttled", totals.throttledShare() <= *checks.maxThrottledShare + 1e-12,
            fmt::format("at most {} of attempts throttled", formatShare(*checks.maxThrottledShare)),
            describeShare(totals.throttledShare()));
    if (checks.maxP95) {
        const auto p95 = totals.latency.percentile(0.95);
        add("max-p95", p95 <= *checks.maxP95,
            "p95 latency of at most " + describeDuration(*checks.maxP95), describeDuration(p95));
    }
    if (const auto range = checks.firstRefusal) {
        const auto first = totals.firstRefusal();
        add("first-refusal", first >= range->low && first <= range->high,
            fmt::format("the first refusal at request {} to {}", grouped(range->low),
                        grouped(range->high)),
            first ? "it at request " + grouped(*first) : "no refusal");
    }
    if (const auto refusals = totals.count(Outcome::Throttled); checks.hintOnEveryRefusal)
        add("hint-on-refusals", totals.refusalsWithoutHint == 0, "a hint on every refusal",
            refusals == 0 ? "no refusal, so no hint was tested"
                          : fmt::format("{} of {} without one", grouped(totals.refusalsWithoutHint),
                                        grouped(refusals)));
    return results;
}

} // namespace ratescope
