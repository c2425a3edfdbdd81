#include "core/export/report/ProbePage.h"

#include "core/base/Units.h"
#include "core/export/report/Recommendation.h"
#include "core/export/report/ReportParts.h"
#include "core/export/report/RunCharts.h"
#include "core/limits/LimitText.h"
#include "core/probe/Report.h"
#include "core/secrets/Protection.h"

namespace ratescope {
namespace {

ProbeResult refitted(const RunSource& run, const RunDigest& digest)
{
    std::vector<Attempt> attempts;
    run.read([&](const RunBatch& batch) {
        attempts.insert(attempts.end(), batch.attempts.begin(), batch.attempts.end());
    });
    auto result = explainRun(attempts);
    for (const auto& event : digest.events) {
        if (const auto* end = event.as<RunEvent::ProbeEnd>())
            result.ending = end->ending;
    }
    const auto culprit =
        std::find_if(attempts.rbegin(), attempts.rend(), [](const Attempt& attempt) {
            return attempt.outcome != Outcome::Success && attempt.fault != Fault::Stopped;
        });
    if (culprit != attempts.rend())
        result.culprit = *culprit;
    return result;
}

Html probeFigures(const ProbeExtent& extent)
{
    return htmlFigures({{"Requests", grouped(extent.requests)},
                        {"Refused", grouped(extent.refusals)},
                        {"Took", describeDuration(extent.span)},
                        {"Most in a second", grouped(extent.mostInOneSecond)},
                        {"Most at once", grouped(extent.mostAtOnce)}});
}

} // namespace

std::string probePage(const RunSource& run, const TemplateSource& templates)
{
    const auto profile = withoutSecrets(run.info.profile);
    const RunDigest digest(run);
    const auto result = refitted(run, digest);
    const auto limit = result.limit();

    auto body = reportHeading("Probe", profile, headlineOf(result));
    body +=
        htmlSection("Recommendation",
                    Html::of("<p>{}</p>\n", recommendationFor(limit ? Limits{*limit} : Limits())));
    body += probeFigures(result.extent);
    body += runCharts(run, digest);
    body += htmlSection("Findings", htmlList(detailsOf(result)));
    if (limit)
        body += htmlSection(
            "Try policies against it",
            Html::of("<pre>ratescope compare --limit {} --calls 400 --concurrency 16</pre>\n",
                     formatLimit(*limit)));
    body += htmlSection("Budgets", settingsTable(profile, "probe"));
    body += htmlSection("How to repeat it", howToRepeat(profile, "probe", ""));
    return reportPage(headlineOf(result), body, run.info.started, templates);
}

} // namespace ratescope
