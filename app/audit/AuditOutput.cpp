#include "app/audit/AuditOutput.h"

#include "app/cli/TextTable.h"
#include "app/storage/Destination.h"
#include "app/storage/Files.h"
#include "core/audit/AuditWording.h"
#include "core/base/Json.h"
#include "core/base/Units.h"
#include "core/profile/file/ProfileFormat.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

Profile newProfileWith(const Policy& policy)
{
    auto profile = demoProfile();
    profile.name = "Our client";
    profile.policy = policy;
    return profile;
}

/// A bar for each retry, solid up to its typical wait and dotted on to its longest.
std::string waitBars(const Audit& audit)
{
    constexpr int columns = 40;
    const auto rungs = comparedRungs(audit.waits);
    if (rungs.empty())
        return {};
    const bool hasJitter = audit.waits.scatter == Scatter::Jitter;
    const auto topOf = [&](std::size_t index) {
        return std::max(audit.fit.typical[index], hasJitter ? rungs[index].highest() : 0s);
    };
    Duration longest = shortestWaitAxis;
    for (std::size_t index = 0; index < rungs.size(); ++index)
        longest = std::max(longest, topOf(index));

    std::string text = "\nThe wait before each retry\n";
    for (std::size_t index = 0; index < rungs.size(); ++index) {
        const auto typical = audit.fit.typical[index];
        std::string bar(static_cast<std::size_t>(typical * columns / longest), '#');
        bar.resize(static_cast<std::size_t>(topOf(index) * columns / longest), '.');
        text += fmt::format("{:>4} {:>8} |{}", index + 1, describeDuration(typical), bar);
        if (hasJitter)
            text += fmt::format("{:{}}{} to {}", "", columns + 2 - bar.size(),
                                describeDuration(rungs[index].lowest()),
                                describeDuration(rungs[index].highest()));
        text += '\n';
    }
    return text;
}

Json secondsOf(const std::vector<Duration>& waits)
{
    auto seconds = Json::array();
    for (const auto wait : waits)
        seconds.push_back(std::round(toMilliseconds(wait)) / 1000);
    return seconds;
}

} // namespace

std::string auditText(const Audit& audit)
{
    auto text = headlineOf(audit) + "\n";
    if (!audit.sawOneCall())
        return text;
    for (const auto& flaw : audit.flaws)
        text += fmt::format("\n{}: {} ({})\n  {}\n  Remedy: {}\n",
                            doesHarm(flaw.kind) ? "Fault" : "Advice", titleOf(flaw.kind),
                            nameOf(flaw.kind), flaw.evidence, remedyFor(flaw.kind));
    text += fmt::format("\nWhat it does\n  {}\n{}", fmt::join(habitsOf(audit), "\n  "),
                        waitBars(audit));
    return text + fmt::format("\nAttempts against each answer\n{}\nNot seen\n  {}\n",
                              textTable(attemptsByCase(audit.trials), "  "),
                              fmt::join(blindSpotsOf(audit), "\n  "));
}

std::string auditJson(const Audit& audit, Duration elapsed)
{
    auto findings = Json::array();
    for (const auto& flaw : audit.flaws)
        findings.push_back({{"id", nameOf(flaw.kind)},
                            {"harmful", doesHarm(flaw.kind)},
                            {"text", titleOf(flaw.kind)},
                            {"evidence", flaw.evidence},
                            {"remedy", remedyFor(flaw.kind)}});
    auto trials = Json::array();
    for (const auto& trial : audit.trials)
        trials.push_back({{"case", nameOf(trial.kind)},
                          {"attempts", trial.arrivals.size()},
                          {"waits_s", secondsOf(trial.waits())},
                          {"cut_short", trial.stopped.has_value()}});
    const auto scatter = audit.waits.scatter;
    return formatJson(
               {{"verdict", nameOf(audit.verdict)},
                {"summary", headlineOf(audit)},
                {"attempts", audit.attempts},
                {"cut_short", audit.wasCutShort},
                {"waits_s", secondsOf(audit.fit.typical)},
                {"jitter", scatter == Scatter::Unclear ? Json() : Json(scatter == Scatter::Jitter)},
                {"policy", audit.policy
                               ? parseJson(formatProfile(newProfileWith(*audit.policy)))["policy"]
                               : Json()},
                {"findings", findings},
                {"description", habitsOf(audit)},
                {"not_seen", blindSpotsOf(audit)},
                {"elapsed_s", toSeconds(elapsed)},
                {"trials", trials}},
               2) +
           "\n";
}

std::vector<CheckResult> auditChecks(const Audit& audit)
{
    std::vector<CheckResult> checks{
        {"every-case-seen", audit.policy.has_value(),
         audit.sawOneCall() ? blindSpotsOf(audit).front() : headlineOf(audit)}};
    for (auto kind = FlawKind{}; audit.sawOneCall() && doesHarm(kind);
         kind = static_cast<FlawKind>(static_cast<int>(kind) + 1)) {
        const auto flaw = std::ranges::find(audit.flaws, kind, &Flaw::kind);
        const bool passed = flaw == audit.flaws.end();
        checks.push_back({std::string(nameOf(kind)), passed,
                          passed ? "" : fmt::format("{} {}", flaw->evidence, remedyFor(kind))});
    }
    return checks;
}

void saveAuditedPolicy(const Policy& policy, const QString& path)
{
    const bool exists = kindOfFile(path) == FileKind::Profile;
    auto profile = exists ? readProfile(path) : newProfileWith(policy);
    profile.policy = policy;
    saveProfile(profile, path, path);
}

} // namespace ratescope
