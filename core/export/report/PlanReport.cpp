#include "core/export/report/PlanReport.h"

#include "core/base/Units.h"
#include "core/export/report/ReportParts.h"
#include "core/secrets/Protection.h"
#include "core/tune/PlanWording.h"

namespace ratescope {
namespace {

constexpr std::size_t trialsReported = 8;

Html answerTable(const Profile& profile, const Tuning& tuning, std::size_t choice)
{
    const auto& trial = tuning.trials[choice];
    auto lines = planLines(profile, tuning.outlook, &trial);
    lines.push_back({"Policy", capitalised(describeTrial(trial)) + ". " +
                                   (choice == 0 ? tuningVerdict(tuning) : "")});
    Html rows;
    for (const auto& line : lines)
        rows += line.warns ? Html::of("<tr><td>{}</td><td><strong>{}</strong></td></tr>\n",
                                      line.label, line.text)
                           : Html::of("<tr><td>{}</td><td>{}</td></tr>\n", line.label, line.text);
    return Html::of("<table>\n{}</table>\n", rows);
}

Html limitUseTable(const Outlook& outlook)
{
    TableRows rows{{"Allows", "Source", "Tested for", "The job needs", "Calls wait"}};
    for (const auto& [limit, needed, held] : outlook.limits)
        rows.push_back({listedLimits({limit}, ""),
                        limit.source ? std::string(nameOf(*limit.source)) : "the demo API",
                        limit.tested ? describeJobTime(*limit.tested) : "untested",
                        grouped(static_cast<std::uint64_t>(std::ceil(needed))),
                        describeJobTime(held)});
    return htmlTable(rows);
}

Html trialsTable(const Tuning& tuning, const Policy& current, std::size_t choice)
{
    constexpr std::array measures{Measure::Finish, Measure::Refusals, Measure::Lost};
    TableRows rows{{"Policy"}};
    for (const auto measure : measures)
        rows.back().emplace_back(titleOf(measure));
    const auto standings = standingsOf(tuning, current);
    for (std::size_t place = 0; place < standings.size(); ++place) {
        if (place >= trialsReported && place != choice && tuning.trials[place].policy != current)
            continue;
        rows.push_back({standings[place].name});
        for (const auto measure : measures)
            rows.back().push_back(describeSpread(measure, standings[place].score[measure]));
    }
    return htmlTable(rows);
}

} // namespace

std::string planReport(const RunInfo& info, const Tuning& tuning, std::size_t choice,
                       const TemplateSource& templates)
{
    const auto profile = withoutSecrets(info.profile);
    const auto& trial = tuning.trials[choice];
    const auto planned = plannedProfile(profile, tuning.outlook, trial.policy);
    const auto headline = planHeadline(tuning.outlook, &trial);

    auto body =
        reportHeading("Plan for " + counted(trial.score.job().calls, "call"), profile, headline);
    body += answerTable(profile, tuning, choice);
    body += limitsSection(RunKind::Simulated, profile);
    body += htmlSection("What the job asks of them", limitUseTable(tuning.outlook));
    body += htmlSection(fmt::format("The best of {} policies tried", tuning.tried),
                        trialsTable(tuning, profile.policy, choice));
    body += htmlSection("Policy", settingsTable(planned, "policy"));
    body += htmlSection("Traffic", settingsTable(planned, "traffic"));
    body += htmlSection("How to run it", howToRepeat(planned, "run", ""));
    return reportPage(headline, body, info.started, templates);
}

} // namespace ratescope
