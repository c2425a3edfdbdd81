#include "core/export/report/Recommendation.h"

#include "core/base/Units.h"
#include "core/export/report/ReportParts.h"
#include "core/limits/LimitWords.h"
#include "core/limits/Throughput.h"
#include "core/profile/Job.h"
#include "core/profile/RowDemands.h"
#include "core/results/CheckResults.h"
#include "core/results/WasteFindings.h"

namespace ratescope {
namespace {

/// Empty where that cannot be worked out.
std::string whatLimitsAllow(const RunInfo& info)
{
    if (!knowsDemands(info.profile))
        return {};
    const auto rate =
        throughputOf(limitsMet(info.kind, info.profile), demandsOf(info.profile)).rate;
    return rate ? fmt::format(" In the long run, the limits let this job's calls through at {}.",
                              describeRate(*rate))
                : "";
}

} // namespace

std::string recommendationAfter(const RunInfo& info, const Summary& summary)
{
    const auto findings = summary.findings();
    const auto& progress = summary.progress;
    const auto advised =
        std::ranges::find_if(findings, [](const Finding& one) { return !one.advice.empty(); });
    if (info.kind == RunKind::Watched && advised != findings.end() &&
        advised->advice == pacingAdvice)
        return "Pace the program, in its own code or with ratescope watch --pace.";
    if (advised != findings.end() && advised->advice == pacingAdvice &&
        info.profile.policy.pacing != Pacing::Known && !limitsMet(info.kind, info.profile).empty())
        return "Keep to these limits in place of retrying: set the policy's pacing to known." +
               whatLimitsAllow(info);
    if (advised != findings.end())
        return std::string(advised->advice) +
               (summary.totals.count(Outcome::Throttled) > 0 ? whatLimitsAllow(info) : "");
    if (!std::ranges::all_of(evaluate(info.profile.checks, summary.totals, progress),
                             &CheckResult::passed))
        return "Look first at the checks that were missed.";
    if (progress.succeeded == progress.calls() && progress.calls() > 0)
        return "Keep this policy: every call succeeded." + whatLimitsAllow(info);
    if (progress.cutShort == Reason::Stopped || progress.calls() == 0)
        return "Let the job run to its end before judging its policy.";
    return "Do not rely on this policy for the job: it leaves calls undone. Compare it with "
           "others.";
}

std::string recommendationFor(const Limits& found)
{
    if (found.empty())
        return "This probe settled no limit, so keep the client's retries and do not count on any "
               "rate. The findings say how far it looked.";
    std::vector<std::string> allowances(found.size());
    std::ranges::transform(found, allowances.begin(), [](const Limit& limit) {
        return describeAllowance(limit) +
               (limit.on.empty() ? "" : fmt::format(" (for {})", fmt::join(limit.on, ", ")));
    });
    return fmt::format(
        "Pace the client to stay within {}, and keep its retries for what is still refused.",
        fmt::join(allowances, " and "));
}

} // namespace ratescope
