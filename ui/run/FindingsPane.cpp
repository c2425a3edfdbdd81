#include "ui/run/FindingsPane.h"

#include "core/attempts/Wording.h"
#include "core/base/Units.h"
#include "core/results/Breakdown.h"
#include "core/results/CheckResults.h"
#include "core/settings/Setting.h"
#include "ui/run/TextWriter.h"

#include <QEvent>

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr int refreshMs = 1000;

/// A watch may have no end to wait for, so its findings are shown as they stand.
bool isWatch(const RunModel& run)
{
    return run.store().info().kind == RunKind::Watched;
}

} // namespace

FindingsPane::FindingsPane(RunModel& run) : run_(run)
{
    setObjectName("findingsPane");
    setAccessibleName("Findings");
    connect(&run_, &RunModel::stateChanged, this, &FindingsPane::compose);
    connect(&run_, &RunModel::requestChanged, this, &FindingsPane::compose);
    connect(&run_, &RunModel::grew, this, [this] {
        if (isWatch(run_) && isVisible() && sinceComposed_.hasExpired(refreshMs))
            compose();
    });
    compose();
}

void FindingsPane::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        compose();
}

void FindingsPane::compose()
{
    TextWriter out(*this);
    sinceComposed_.start();
    if (run_.state() == RunState::Loading)
        return out.write("The recording is still loading.", TextRole::Muted);
    if (run_.state() != RunState::Finished && !isWatch(run_))
        return out.write("When a run ends, what it showed is listed here.", TextRole::Muted);
    const auto& summary = run_.summary();
    const auto& info = run_.store().info();
    const auto request = run_.request();
    const auto subject = request ? printable(summary.names->requests[*request]) + ": " : "";
    out.write((info.kind == RunKind::Simulated ? "Simulated: " : "") + subject +
                  conclusion(summary),
              TextRole::Heading);
    if (const auto* previous = run_.previousSummary()) {
        const auto changes = describeChanges(run_.previousRun()->info().profile, info.profile);
        out.write("The previous run: " + conclusion(*previous) +
                      (changes.empty() ? "" : " Changed since: " + changes + "."),
                  TextRole::Muted);
    }
    // Checks are about the whole job.
    for (const auto& check :
         evaluate(request ? Checks() : info.profile.checks, summary.totals, summary.progress))
        out.write(fmt::format("{} {}: {}.", check.passed ? "✓ Passed" : "✗ Missed", check.name,
                              check.detail),
                  check.passed ? TextRole::Body : TextRole::Problem);
    if (const auto refusals = refusalsByLimit(summary.totals, *summary.names); !refusals.empty())
        out.write("Refused: " + describeRefusals(refusals) + ".");
    if (const auto costs = costsByUnit(summary.totals, *summary.names); !costs.empty())
        out.write("Cost: " + describeCosts(costs) + ".");
    const auto findings = summary.findings();
    for (const auto& finding : findings)
        out.write("• " + finding.text);
    if (findings.empty())
        out.write("Nothing else stood out.", TextRole::Muted);
    int markersLeft = 50;
    for (const auto& event : run_.store().markersAndHolds()) {
        if (event.isMarker() && markersLeft-- > 0)
            out.write(fmt::format("At {}: {}", describeDuration(event.at.time_since_epoch()),
                                  describeEvent(event)),
                      TextRole::Muted);
    }
}

} // namespace ratescope
