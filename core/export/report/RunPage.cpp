#include "core/export/report/RunPage.h"

#include "core/attempts/Wording.h"
#include "core/base/Units.h"
#include "core/export/report/Recommendation.h"
#include "core/export/report/ReportParts.h"
#include "core/export/report/RunCharts.h"
#include "core/results/Breakdown.h"
#include "core/results/CheckResults.h"
#include "core/results/Figures.h"
#include "core/retry/Presets.h"
#include "core/secrets/Protection.h"

namespace ratescope {
namespace {

constexpr std::size_t mostTableRows = 20;

Html runFigures(const Summary& summary)
{
    std::vector<HtmlFigure> figures;
    // The heading has the others.
    for (const auto kind : {FigureKind::Lost, FigureKind::Attempts, FigureKind::Throttled,
                            FigureKind::Wait, FigureKind::Rate, FigureKind::Latency}) {
        const auto figure = figureOf(kind, summary);
        figures.push_back({figure.caption, figure.text, figure.isAlarming});
    }
    if (const auto& callTime = summary.totals.callTime; callTime.count() > 0)
        figures.push_back({"Whole call p95", describeDuration(callTime.percentile(0.95))});
    return htmlFigures(figures);
}

Html checksTable(const Profile& profile, const Summary& summary)
{
    TableRows rows{{"Check", "Result", "Detail"}};
    for (const auto& check : evaluate(profile.checks, summary.totals, summary.progress))
        rows.push_back({check.name, check.passed ? "passed" : "MISSED", check.detail});
    return htmlTable(rows);
}

Html statusTable(const Totals& totals)
{
    TableRows rows{{"Status", "Attempts", "Share"}};
    for (const auto& [status, count] : totals.statuses)
        rows.push_back(
            {status == 0 ? "no response" : std::to_string(status), grouped(count),
             describeShare(static_cast<double>(count) / static_cast<double>(totals.attempts))});
    return htmlTable(rows);
}

Html refusalTable(const Summary& summary)
{
    const auto all = static_cast<double>(summary.totals.count(Outcome::Throttled));
    TableRows rows{{"Limit", "Refusals", "Share"}};
    for (const auto& [limit, count] : refusalsByLimit(summary.totals, *summary.names))
        rows.push_back({limit.empty() ? "not known" : shortened(limit), grouped(count),
                        describeShare(static_cast<double>(count) / all)});
    return htmlTable(rows);
}

Html costLine(const Summary& summary)
{
    const auto costs = costsByUnit(summary.totals, *summary.names);
    return costs.empty() ? Html()
                         : Html::of("<p>The calls cost {}.</p>\n", shortened(describeCosts(costs)));
}

Html failureTable(const RunSource& run, const RunDigest& digest)
{
    const auto failures = digest.summary.watcher.losses().mostFirst();
    TableRows rows{{"Calls", "Why, for the first of them", "What the server said"}};
    for (const auto& failure :
         std::span(failures).first(std::min(failures.size(), mostTableRows))) {
        const auto detail =
            run.withBodies && run.detail ? run.detail(failure.firstRow) : std::nullopt;
        rows.push_back({grouped(failure.calls), explainDecision(failure.first),
                        detail ? shortened(trimmed(detail->body), 200) : ""});
    }
    if (failures.size() > mostTableRows)
        rows.push_back({"…",
                        fmt::format("and {} of failure",
                                    counted(failures.size() - mostTableRows, "more kind")),
                        ""});
    if (!run.withBodies) {
        for (auto& row : rows)
            row.pop_back();
    }
    return htmlTable(rows);
}

Html markerTable(const std::vector<RunEvent>& events)
{
    TableRows rows{{"At", "What"}};
    for (const auto& event : events) {
        if (event.isMarker() && rows.size() <= 5 * mostTableRows)
            rows.push_back(
                {describeDuration(event.at.time_since_epoch()), shortened(describeEvent(event))});
    }
    return htmlTable(rows);
}

Html policySection(const Profile& profile, bool edited)
{
    const auto* preset = presetMatching(profile.policy);
    auto html =
        preset ? Html::of("<p>The preset <code>{}</code>. {}</p>\n", preset->name, preset->summary)
               : Html();
    return htmlSection(edited ? "Policy, at the start" : "Policy",
                       html += settingsTable(profile, "policy"));
}

} // namespace

std::string runPage(const RunSource& source, const TemplateSource& templates)
{
    const auto run = readOnce(source);
    const auto profile = withoutSecrets(run.info.profile);
    const RunDigest digest(run);
    const auto& summary = digest.summary;
    const bool simulated = run.info.kind == RunKind::Simulated;
    const bool watched = run.info.kind == RunKind::Watched;

    std::vector<std::string> findings;
    for (const auto& finding : summary.findings())
        findings.push_back(finding.text);

    const auto* title = watched ? "A watched program" : "Run";
    auto body = reportHeading(simulated ? "Simulation" : title, profile, conclusion(summary));
    body += limitsSection(run.info.kind, profile);
    body += htmlSection("Recommendation",
                        Html::of("<p>{}</p>\n", recommendationAfter(run.info, summary)));
    body += runFigures(summary);
    body += costLine(summary);
    body += htmlSection("Checks", checksTable(profile, summary));
    body += htmlSection("By request", htmlTable(requestRows(summary)));
    body += htmlSection("Refusals by limit", refusalTable(summary));
    body += runCharts(run, digest);
    body += htmlSection("Findings", htmlList(findings));
    body += htmlSection("Failed calls", failureTable(run, digest));
    body += htmlSection("Responses", statusTable(summary.totals));
    body += htmlSection("During the run", markerTable(digest.events));
    // A watched program has a policy and traffic of its own, which no profile holds.
    if (!watched) {
        body +=
            policySection(profile, std::ranges::any_of(digest.events, [](const RunEvent& event) {
                              return event.as<RunEvent::Edit>() != nullptr;
                          }));
        body += htmlSection("Traffic", settingsTable(profile, "traffic"));
        body +=
            htmlSection("How to repeat it", howToRepeat(profile, simulated ? "simulate" : "run",
                                                        fmt::format(" --seed {}", run.info.seed)));
    }

    return reportPage(conclusion(summary), body, run.info.started, templates);
}

} // namespace ratescope
