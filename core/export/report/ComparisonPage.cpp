#include "core/export/report/ComparisonPage.h"

#include "core/export/CurlCommand.h"
#include "core/export/report/ReportParts.h"
#include "core/export/report/RunCharts.h"
#include "core/retry/Presets.h"
#include "core/secrets/Protection.h"
#include "core/settings/Setting.h"
#include "core/sim/PartRows.h"

namespace ratescope {
namespace {

using ComparedRuns = std::span<const ComparedRun>;

/// A watched program and a probe have a policy and traffic of their own, which no profile holds.
bool followsProfile(const ComparedRun& one)
{
    return one.run.info.kind == RunKind::Live || one.run.info.kind == RunKind::Simulated;
}

std::vector<std::string> headingsFor(ComparedRuns runs)
{
    std::vector<std::string> row{""};
    for (const auto& one : runs)
        row.push_back(shortened(one.standing.name, 80));
    return row;
}

Html measuresTable(ComparedRuns runs, std::span<const Standing> standings)
{
    TableRows rows{headingsFor(runs), {"From"}};
    for (const auto& one : runs) {
        const auto count = one.standing.score[Measure::Finish].runs;
        rows.back().push_back(counted(count, one.standing.simulated ? "simulation" : "live run") +
                              (count > 1 ? ": typical value and range" : ""));
    }
    for (const auto measure : measuresFor(standings)) {
        if (std::ranges::all_of(
                runs, [&](const auto& one) { return one.standing.score[measure].runs == 0; }))
            continue;
        rows.push_back({std::string(titleOf(measure))});
        for (const auto& one : runs)
            rows.back().push_back(describeSpread(measure, one.standing.score.shown(measure)));
    }
    std::ranges::move(partRows(standings), std::back_inserter(rows));
    return htmlTable(rows);
}

Html differencesTable(ComparedRuns runs, const std::vector<Profile>& profiles)
{
    TableRows rows{headingsFor(runs)};
    const auto addIfDifferent = [&](std::string_view label, const auto& valueOf) {
        std::vector<std::string> row{std::string(label)};
        for (std::size_t index = 0; index < runs.size(); ++index)
            row.push_back(shortened(valueOf(index), 120));
        if (std::adjacent_find(row.begin() + 1, row.end(), std::not_equal_to()) != row.end())
            rows.push_back(row);
    };
    addIfDifferent("Request", [&](std::size_t index) { return requestLines(profiles[index]); });
    for (const auto group : names("policy", "traffic", "simulation", "demo", "connection")) {
        const bool isOfClient = group == "policy" || group == "traffic";
        for (const auto* setting : settingsIn(group)) {
            addIfDifferent(setting->label, [&](std::size_t index) {
                const bool applies = setting->appliesTo(profiles[index]) &&
                                     (!isOfClient || followsProfile(runs[index]));
                return applies ? setting->get(profiles[index]) : "–";
            });
        }
    }
    return htmlTable(rows);
}

Html comparedCharts(ComparedRuns runs)
{
    std::vector<RunDigest> digests;
    Duration longest{};
    std::uint64_t most = 0;
    for (const auto& one : runs) {
        const auto& digest = digests.emplace_back(one.run);
        longest = std::max(longest, digest.summary.elapsed);
        most = std::max(most, digest.summary.totals.attempts);
    }
    std::vector<RateChart> charts(runs.size(), RateChart(longest, most));
    double peak = 0;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        runs[index].run.read([&](const RunBatch& batch) {
            for (const auto& attempt : batch.attempts)
                charts[index].add(attempt);
        });
        peak = std::max(peak, charts[index].peak());
    }

    auto html = Html::of("<p class=\"muted\">One run of each, on the same scales.</p>\n");
    for (std::size_t index = 0; index < runs.size(); ++index) {
        html += Html::of("<h3>{}</h3><p>{}</p>\n{}", shortened(runs[index].standing.name),
                         conclusion(digests[index].summary),
                         charts[index].html(digests[index].events, peak));
        html += roomChart(digests[index], longest);
    }
    return html;
}

/// As `ratescope compare --with` takes it.
std::string contenderFor(const Profile& profile, const Profile& current)
{
    if (const auto* preset = presetMatching(profile.policy))
        return std::string(preset->name);
    std::string contender = "current";
    for (const auto* setting : settingsIn("policy")) {
        if (setting->get(profile) != setting->get(current))
            contender += fmt::format("+{}={}", setting->name(), setting->get(profile));
    }
    return contender;
}

Html repeatComparison(ComparedRuns runs, const std::vector<Profile>& profiles)
{
    const bool differOnlyInPolicy = std::ranges::all_of(profiles, [&](Profile profile) {
        profile.policy = profiles.front().policy;
        return profile == profiles.front();
    });
    if (differOnlyInPolicy &&
        std::ranges::all_of(runs, [](const auto& one) { return one.standing.simulated; })) {
        std::string options;
        for (const auto& profile : profiles)
            options += " --with " + shellWord(contenderFor(profile, profiles.front()));
        return howToRepeat(profiles.front(), "compare",
                           fmt::format("{} --seed {} --seeds {}", options,
                                       runs.front().run.info.seed,
                                       runs.front().standing.score[Measure::Finish].runs));
    }
    Html html;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        if (!followsProfile(runs[index]))
            continue;
        html += Html::of("<h3>{}</h3>\n{}", shortened(runs[index].standing.name),
                         howToRepeat(profiles[index],
                                     runs[index].standing.simulated ? "simulate" : "run",
                                     fmt::format(" --seed {}", runs[index].run.info.seed)));
    }
    return html;
}

} // namespace

ComparedRun comparedAlone(std::string name, RunSource run)
{
    Standing standing{std::move(name), scoreOfRun(run.info, RunDigest(run).summary),
                      run.info.kind == RunKind::Simulated};
    return {std::move(standing), std::move(run)};
}

std::string comparisonPage(std::span<const ComparedRun> runs, const TemplateSource& templates)
{
    std::vector<Standing> standings;
    std::vector<Profile> profiles;
    for (const auto& one : runs) {
        standings.push_back(one.standing);
        profiles.push_back(withoutSecrets(one.run.info.profile));
    }
    const auto verdict = shortened(comparisonVerdict(standings), 1000);
    auto body = reportHeading("Comparison", profiles.front(), verdict);
    body += limitsSection(runs.front().run.info.kind, profiles.front());
    body += htmlSection("Results", measuresTable(runs, standings));
    body += htmlSection(chartTitles::statuses, comparedCharts(runs));
    body += htmlSection("Where they differ", differencesTable(runs, profiles));
    if (followsProfile(runs.front())) {
        body += htmlSection("Policy of " + shortened(standings.front().name),
                            settingsTable(profiles.front(), "policy"));
        body += htmlSection("Traffic", settingsTable(profiles.front(), "traffic"));
    }
    body += htmlSection("How to repeat it", repeatComparison(runs, profiles));
    return reportPage(verdict, body, runs.front().run.info.started, templates);
}

} // namespace ratescope
