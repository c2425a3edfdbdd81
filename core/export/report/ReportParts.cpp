#include "core/export/report/ReportParts.h"

#include "core/http/HttpDate.h"
#include "core/limits/LimitWords.h"
#include "core/profile/Requests.h"
#include "core/profile/file/ProfileFormat.h"
#include "core/provenance/Provenance.h"
#include "core/request/Encoding.h"
#include "core/secrets/Resolution.h"
#include "core/settings/Setting.h"
#include "core/sim/Simulation.h"

namespace ratescope {

std::string requestLines(const Profile& profile)
{
    constexpr std::size_t mostLines = 10;
    const auto& requests = profile.requests;
    std::vector<std::string> lines;
    for (const auto& request : std::span(requests).first(std::min(requests.size(), mostLines)))
        lines.push_back(shortened((requests.size() > 1 ? request.name + ": " : "") +
                                  request.method + " " + request.url));
    if (requests.size() > mostLines)
        lines.push_back("and " + counted(requests.size() - mostLines, "more request"));
    return fmt::format("{}", fmt::join(lines, "\n"));
}

Html reportHeading(std::string_view kind, const Profile& profile, std::string_view conclusion)
{
    auto html = Html::of("<p class=\"muted\">{}{}</p>\n<h1>{}</h1>\n", kind,
                         profile.name.empty() ? "" : " · " + shortened(profile.name), conclusion);
    if (!profile.requests.front().url.empty())
        html += Html::of("<p><code class=\"lines\">{}</code></p>\n", requestLines(profile));
    if (!profile.caption.empty())
        html += Html::of("<p>{}</p>\n", shortened(profile.caption, 2000));
    return html;
}

Limits limitsMet(RunKind kind, const Profile& profile)
{
    if (kind == RunKind::Simulated)
        return profile.simulation.limit.value_or(simulatedApi(profile).limits());
    return isDemoJob(profile.requests) ? profile.demo.limits()
                                       : ownFoundLimit(profile).limit.value_or(Limits());
}

Html limitsSection(RunKind kind, const Profile& profile)
{
    const auto limits = limitsMet(kind, profile);
    const auto names = namesOfLimits(limits);
    std::vector<std::string> lines;
    lines.reserve(limits.size());
    for (std::size_t index = 0; index < limits.size(); ++index)
        lines.push_back(describeLimit(limits[index]) +
                        (names[index] == unnamedLimit ? "." : " (" + names[index] + ")."));

    const auto found = ownFoundLimit(profile);
    const bool isModel = kind == RunKind::Simulated || isDemoJob(profile.requests);
    std::vector<std::string> notes;
    if (limits.empty())
        notes.emplace_back(isModel
                               ? "The API has no limit."
                               : "No limit is known for this API. A probe can measure its limits.");
    if (kind == RunKind::Simulated) {
        const auto faults = describeSimulatedFaults(profile);
        notes.push_back("Nothing was sent: the API is a model" +
                        (faults.empty() ? "" : ", " + faults) + ".");
        if (auto note = noteOnUnknownLimits(profile); !note.empty())
            notes.push_back(std::move(note));
    } else if (isModel) {
        notes.emplace_back("This is the built-in demo API.");
    }
    if (!found.summary.empty() && found.limit == limits)
        notes.push_back("A probe found: " + shortened(found.summary, 2000));
    auto html = htmlList(lines);
    if (!notes.empty())
        html += Html::of("<p class=\"muted\">{}</p>\n", fmt::format("{}", fmt::join(notes, " ")));
    return htmlSection("Limits", html);
}

Html settingsTable(const Profile& profile, std::string_view group)
{
    const Profile usual;
    TableRows rows{{"Setting", "Value", "Meaning"}};
    for (const auto* setting : settingsIn(group)) {
        const auto value = setting->get(profile);
        if (setting->appliesTo(profile) &&
            (value != setting->get(usual) || (!setting->advanced && value != offValue)))
            rows.push_back(
                {std::string(setting->label), shortened(value), std::string(setting->help)});
    }
    return htmlTable(rows);
}

Html howToRepeat(const Profile& profile, std::string_view command, std::string_view options)
{
    constexpr std::size_t longestProfile = 50'000;
    const auto text = formatProfile(profile);
    auto html =
        Html::of("<p>Save the profile as <code>report.ratescope.json</code>, and open it in "
                 "RateScope or run:</p>\n<pre>ratescope {} report.ratescope.json{}</pre>\n",
                 command, options);
    if (const auto secrets = secretVariables(profile);
        !secrets.empty() && command != "simulate" && command != "compare")
        html += Html::of(
            "<p>This report holds no credential. Give your own with <code>--var</code>: {}.</p>\n",
            shortened(fmt::format("{}", fmt::join(secrets, ", "))));
    if (text.size() > longestProfile)
        return html +=
               Html::of("<p>The profile is too large to include; ask the sender for it.</p>\n");
    return html +=
           Html::of("<details><summary>The profile</summary><pre>{}</pre></details>\n", text);
}

std::string reportPage(std::string_view title, const Html& body, WallTime started,
                       const TemplateSource& templates)
{
    Slots slots;
    slots.set("title", Html(shortened(title)).markup());
    slots.set("started", formatHttpDate(started));
    slots.set("body", body.markup());
    return slots.filled(templates, "report.html");
}

} // namespace ratescope
