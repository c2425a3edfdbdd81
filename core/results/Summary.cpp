#include "core/results/Summary.h"

#include "core/attempts/Wording.h"
#include "core/base/Units.h"
#include "core/results/Breakdown.h"

#include <fmt/format.h>

namespace ratescope {

void Summary::add(const RunBatch& batch)
{
    if (batch.names && batch.names != names) {
        names = batch.names;
        byRequest.resize(names->requests.size());
    }
    for (const auto& attempt : batch.attempts)
        add(attempt);
    for (const auto& [row, attempt] : batch.settled) {
        totals.settle(attempt);
        watcher.settle(attempt);
    }
    for (const auto& event : batch.events) {
        watcher.add(event);
        if (const auto* end = event.as<RunEvent::CommandEnd>())
            commandEnd = *end;
    }
    progress = batch.progress;
    elapsed = batch.now.time_since_epoch();
    for (auto& part : byRequest) {
        part.names = names;
        part.elapsed = elapsed;
    }
}

void Summary::add(const Attempt& attempt)
{
    const auto addTo = [&](Summary& summary) {
        summary.totals.add(attempt);
        if (wantsFindings)
            summary.watcher.add(attempt);
    };
    addTo(*this);
    if (attempt.request < byRequest.size()) {
        addTo(byRequest[attempt.request]);
        countCall(byRequest[attempt.request].progress, attempt);
    }
}

std::vector<Finding> Summary::findings() const
{
    const auto ofWhole = watcher.list(totals, progress, *names);
    auto all = ofWhole;
    for (std::size_t request = 0; request < byRequest.size(); ++request) {
        const auto& part = byRequest[request];
        for (const auto& [id, text, advice] :
             part.watcher.list(part.totals, part.progress, *names)) {
            if (std::ranges::count(ofWhole, id, &Finding::id) == 0)
                all.push_back(
                    {id, fmt::format("{}: {}", printable(names->requests[request]), text), advice});
        }
    }
    return all;
}

void countCall(Progress& progress, const Attempt& attempt)
{
    progress.started += attempt.number == 1 && attempt.cause == Cause::Policy ? 1 : 0;
    progress.succeeded += attempt.reason == Reason::Succeeded ? 1 : 0;
    progress.failed += failsCall(attempt.reason) ? 1 : 0;
}

std::string conclusion(const Summary& summary)
{
    const auto& progress = summary.progress;
    if (const auto& totals = summary.totals; totals.isOfProbe())
        return fmt::format("A probe of {} in {}: {} accepted, {} refused.",
                           counted(totals.attempts, "request"), describeDuration(summary.elapsed),
                           grouped(totals.count(Outcome::Success)),
                           grouped(totals.count(Outcome::Throttled)));
    auto text = fmt::format("{} of {} succeeded in {}", grouped(progress.succeeded),
                            counted(progress.calls(), "call"), describeDuration(summary.elapsed));
    if (progress.failed > 0)
        text += fmt::format("; {} failed", grouped(progress.failed));
    if (progress.unfinished() > 0)
        text += fmt::format("; {} unfinished", grouped(progress.unfinished()));
    if (summary.commandEnd && summary.commandEnd->exitCode != 0)
        text += "; " + describeEvent({.what = *summary.commandEnd});
    if (progress.cutShort == Reason::Stopped)
        return text + ". The run was stopped.";
    if (progress.cutShort)
        return text + fmt::format(". The run's budget of {} ran out.",
                                  progress.cutShort == Reason::RunTime   ? "time"
                                  : progress.cutShort == Reason::RunCost ? "cost"
                                                                         : "attempts");
    return text + ".";
}

std::vector<std::vector<std::string>> requestRows(const Summary& summary)
{
    if (summary.byRequest.empty())
        return {};
    const auto& names = *summary.names;
    std::vector<std::vector<std::string>> rows{
        {"Request", "Calls", "Succeeded", "Attempts", "Throttled", "Latency p95"}};
    if (!names.units.empty())
        rows.back().emplace_back("Cost");
    for (std::size_t request = 0; request < summary.byRequest.size(); ++request) {
        const auto& part = summary.byRequest[request];
        const auto& totals = part.totals;
        rows.push_back(
            {printable(names.requests[request]), grouped(part.progress.calls()),
             grouped(part.progress.succeeded), grouped(totals.attempts),
             grouped(totals.count(Outcome::Throttled)),
             totals.latency.count() > 0 ? describeDuration(totals.latency.percentile(0.95)) : "-"});
        if (!names.units.empty())
            rows.back().push_back(describeCosts(costsByUnit(totals, names)));
    }
    return rows;
}

} // namespace ratescope
