#include "core/export/report/ProbePage.h"

#include "core/base/Text.h"
#include "core/base/Units.h"
#include "core/export/CurlCommand.h"
#include "core/export/report/Recommendation.h"
#include "core/export/report/ReportParts.h"
#include "core/export/report/RunCharts.h"
#include "core/limits/LimitText.h"
#include "core/probe/Report.h"
#include "core/secrets/Protection.h"

namespace ratescope {
namespace {

/// A recording that does not hold its answer gets that of a new fit.
RunEvent::ProbeEnd answerOf(const RunDigest& digest, const std::vector<Attempt>& attempts)
{
    RunEvent::ProbeEnd recorded{ProbeEnding::Explained};
    for (const auto& event : digest.events) {
        if (const auto* end = event.as<RunEvent::ProbeEnd>())
            recorded = *end;
    }
    if (!recorded.answer.empty())
        return recorded;
    auto result = explainRun(attempts);
    result.ending = recorded.ending;
    const auto culprit =
        std::find_if(attempts.rbegin(), attempts.rend(), [](const Attempt& attempt) {
            return attempt.outcome != Outcome::Success && attempt.fault != Fault::Stopped;
        });
    if (culprit != attempts.rend())
        result.culprit = *culprit;
    return endEventOf(result);
}

Html probeFigures(const ProbeExtent& extent)
{
    return htmlFigures({{"Requests", grouped(extent.requests)},
                        {"Refused", grouped(extent.refusals)},
                        {"Took", describeDuration(extent.span)},
                        {"Most in a second", grouped(extent.mostInOneSecond)},
                        {"Most at once", grouped(extent.mostAtOnce)}});
}

Html compareCommand(const Limits& limits)
{
    // Only the profile has the requests and costs that such a limit speaks of.
    const bool needsProfile = std::ranges::any_of(
        limits, [](const Limit& limit) { return !limit.on.empty() || !limit.unit.empty(); });
    return Html::of("<pre>ratescope compare{} --limit {} --calls 400 --concurrency 16</pre>\n",
                    needsProfile ? " report.ratescope.json" : "", shellWord(formatLimits(limits)));
}

} // namespace

std::string probePage(const RunSource& run, const TemplateSource& templates)
{
    const auto profile = withoutSecrets(run.info.profile);
    const RunDigest digest(run);
    std::vector<Attempt> attempts;
    run.read([&](const RunBatch& batch) {
        attempts.insert(attempts.end(), batch.attempts.begin(), batch.attempts.end());
    });
    const auto end = answerOf(digest, attempts);
    const auto limits = end.limits.empty() ? Limits() : parseLimits(end.limits);
    const auto [first, rest] = splitOnce(end.answer, '\n');
    const std::string headline(first);
    const auto details = split(rest, "\n");

    auto body = reportHeading("Probe", profile, headline);
    body += htmlSection("Recommendation", Html::of("<p>{}</p>\n", recommendationFor(limits)));
    body += probeFigures(resultOf(attempts, {}, end.ending, profile.probe).extent);
    body += runCharts(run, digest);
    body += htmlSection("Findings", htmlList({details.begin(), details.end()}));
    if (!limits.empty())
        body += htmlSection("Try policies against it", compareCommand(limits));
    body += htmlSection("Budgets", settingsTable(profile, "probe"));
    body += htmlSection("How to repeat it", howToRepeat(profile, "probe", ""));
    return reportPage(headline, body, run.info.started, templates);
}

} // namespace ratescope
