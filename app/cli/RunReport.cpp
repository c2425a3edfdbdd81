#include "app/cli/RunReport.h"

#include "app/cli/TextTable.h"
#include "core/attempts/Wording.h"
#include "core/base/Json.h"
#include "core/base/Units.h"
#include "core/export/AttemptJson.h"
#include "core/results/Breakdown.h"

#include <QXmlStreamWriter>

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr std::array<std::pair<const char*, double>, 4> percentiles{
    {{"p50", 0.5}, {"p95", 0.95}, {"p99", 0.99}, {"max", 1}}};

Json percentilesJson(const Histogram& histogram)
{
    Json json;
    for (const auto& [name, share] : percentiles)
        json[name] =
            histogram.count() > 0 ? Json(toMilliseconds(histogram.percentile(share))) : Json();
    return json;
}

/// Calls started a second, from the first to the last; null for traffic with no rate.
Json startRate(const RunInfo& info, double calls, const Progress& progress)
{
    const double span = toSeconds(progress.lastStart);
    return info.profile.traffic.isScheduled() && calls > 1 && span > 0 ? Json((calls - 1) / span)
                                                                       : Json();
}

Json findingsJson(const Summary& summary)
{
    auto json = Json::array();
    for (const auto& finding : summary.findings())
        json.push_back({{"id", finding.id}, {"text", finding.text}});
    return json;
}

void addBreakdown(Json& json, const Summary& summary)
{
    for (const auto& [limit, count] : refusalsByLimit(summary.totals, *summary.names)) {
        if (!limit.empty())
            json["refused_by"][limit] = count;
    }
    if (const auto costs = costsByUnit(summary.totals, *summary.names); !costs.empty())
        json["costs"] = costsJson(costs);
}

Json requestJson(const Summary& part)
{
    Json json{{"calls", part.progress.calls()},
              {"succeeded", part.progress.succeeded},
              {"attempts", part.totals.attempts},
              {"throttled", part.totals.count(Outcome::Throttled)},
              {"waited_s", toSeconds(part.totals.waited)},
              {"latency_ms", percentilesJson(part.totals.latency)},
              {"findings", findingsJson(part)}};
    addBreakdown(json, part);
    return json;
}

} // namespace

std::string textReport(const RunInfo& info, const Summary& summary,
                       const std::vector<CheckResult>& checks)
{
    const auto& totals = summary.totals;
    auto text = fmt::format("{}{}\n\n", info.kind == RunKind::Simulated ? "Simulated: " : "",
                            conclusion(summary));
    const auto row = [&](std::string_view label, const std::string& value) {
        text += fmt::format("  {:<11}{}\n", label, value);
    };

    row("Attempts", fmt::format("{}, of which {} throttled ({})", grouped(totals.attempts),
                                grouped(totals.count(Outcome::Throttled)),
                                describeShare(totals.throttledShare())));
    std::vector<std::string> parts;
    for (const auto& [status, count] : totals.statuses)
        parts.push_back(fmt::format("{} × {}", grouped(count),
                                    status == 0 ? "no response" : std::to_string(status)));
    if (!parts.empty())
        row("Statuses", fmt::format("{}", fmt::join(parts, ", ")));
    if (const auto refusals = refusalsByLimit(totals, *summary.names); !refusals.empty())
        row("Refused", describeRefusals(refusals));
    if (const auto costs = costsByUnit(totals, *summary.names); !costs.empty())
        row("Cost", describeCosts(costs));
    if (totals.latency.count() > 0) {
        parts.clear();
        for (const auto& [name, share] : percentiles)
            parts.push_back(
                fmt::format("{} {}", name, describeDuration(totals.latency.percentile(share))));
        row("Latency", fmt::format("{}", fmt::join(parts, ", ")));
    }
    row("Waits", describeDuration(totals.waitPerCall()) + " per call between attempts, on average");
    row("Seed", std::to_string(info.seed));
    if (!summary.byRequest.empty())
        text += "\n" + textTable(requestRows(summary), "  ");

    if (const auto findings = summary.findings(); !findings.empty()) {
        text += "\nFindings\n";
        for (const auto& finding : findings)
            text += fmt::format("  - {}\n", finding.text);
    }
    if (!checks.empty())
        text += "\nChecks\n";
    for (const auto& check : checks)
        text +=
            fmt::format("  {} {}: {}\n", check.passed ? "pass" : "FAIL", check.name, check.detail);
    return text;
}

std::string jsonReport(const RunInfo& info, const Summary& summary,
                       const std::vector<CheckResult>& checks)
{
    const auto& totals = summary.totals;
    const auto& progress = summary.progress;
    Json json{
        {"calls", progress.calls()},
        {"succeeded", progress.succeeded},
        {"failed", progress.failed},
        {"unfinished", progress.unfinished()},
        {"attempts", totals.attempts},
        {"throttled", totals.count(Outcome::Throttled)},
        {"elapsed_s", toSeconds(summary.elapsed)},
        {"simulated", info.kind == RunKind::Simulated},
        {"cut_short", progress.cutShort ? Json(nameOf(*progress.cutShort)) : Json()},
        {"answered", totals.count(Delivery::Answered)},
        {"unknown", totals.count(Delivery::Unknown)},
        {"unsent", totals.count(Delivery::Unsent)},
        {"forced_copies", totals.count(Reason::Resent)},
        {"first_refusal", totals.firstRefusal() ? Json(*totals.firstRefusal()) : Json()},
        {"waited_s", toSeconds(totals.waited)},
        {"asked_rate_per_s", startRate(info, progress.asked, progress)},
        {"achieved_rate_per_s", startRate(info, static_cast<double>(progress.started), progress)},
        {"latency_ms", percentilesJson(totals.latency)},
        {"queued_ms", percentilesJson(totals.queued)},
        {"call_time_ms", percentilesJson(totals.callTime)},
        {"statuses", Json::object()},
        {"findings", findingsJson(summary)},
        {"checks", Json::array()},
        {"seed", info.seed},
    };
    for (const auto& [status, count] : totals.statuses)
        json["statuses"][status == 0 ? "none" : std::to_string(status)] = count;
    addBreakdown(json, summary);
    for (std::size_t request = 0; request < summary.byRequest.size(); ++request)
        json["requests"][summary.names->requests[request]] =
            requestJson(summary.byRequest[request]);
    for (const auto& check : checks)
        json["checks"].push_back(
            {{"name", check.name}, {"passed", check.passed}, {"detail", check.detail}});
    return formatJson(json, 2) + "\n";
}

std::vector<CheckResult> decidingChecks(const Summary& summary, std::vector<CheckResult> checks)
{
    if (checks.empty())
        checks.push_back(
            {"every-call-succeeds",
             summary.progress.succeeded == std::max<std::uint64_t>(summary.progress.calls(), 1),
             conclusion(summary)});
    if (const auto& end = summary.commandEnd)
        checks.push_back({"command-succeeds", end->exitCode == 0, describeEvent({.what = *end})});
    return checks;
}

std::string junitReport(std::string_view name, Duration elapsed,
                        const std::vector<CheckResult>& checks)
{
    const auto suite = QString::fromStdString(name.empty() ? "ratescope" : printable(name));

    QByteArray xml;
    QXmlStreamWriter out(&xml);
    out.setAutoFormatting(true);
    out.writeStartDocument();
    out.writeStartElement("testsuites");
    out.writeStartElement("testsuite");
    out.writeAttribute("name", suite);
    out.writeAttribute("tests", QString::number(checks.size()));
    out.writeAttribute("failures",
                       QString::number(std::ranges::count(checks, false, &CheckResult::passed)));
    out.writeAttribute("errors", "0");
    out.writeAttribute("time", QString::number(toSeconds(elapsed), 'f', 3));
    for (const auto& check : checks) {
        out.writeStartElement("testcase");
        out.writeAttribute("classname", suite);
        out.writeAttribute("name", QString::fromStdString(check.name));
        if (!check.passed) {
            out.writeEmptyElement("failure");
            out.writeAttribute("message", QString::fromStdString(check.detail));
        }
        out.writeEndElement();
    }
    out.writeEndDocument();
    return xml.toStdString();
}

} // namespace ratescope
