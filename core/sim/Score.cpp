#include "core/sim/Score.h"

#include "core/base/Units.h"
#include "core/results/Breakdown.h"
#include "core/sim/BestPossible.h"

#include <fmt/format.h>

namespace ratescope {

void Spread::add(double value)
{
    low = runs == 0 ? value : std::min(low, value);
    high = runs == 0 ? value : std::max(high, value);
    mean += (value - mean) / ++runs;
    typical = mean;
}

void Score::note(Measure measure, double value)
{
    auto& spread = spreads_[static_cast<std::size_t>(measure)];
    spread.add(value);
    if (measure != Measure::Finish && measure != Measure::Excess)
        return;
    auto& values = values_[measure];
    values.insert(std::ranges::upper_bound(values, value), value);
    spread.typical = values[values.size() / 2];
}

void Score::add(const Totals& totals, const Progress& progress, std::optional<Duration> best,
                std::optional<Duration> duration)
{
    job_ = {duration ? 0 : progress.calls(), duration};
    const auto count = [&](Measure measure, std::uint64_t value) {
        note(measure, static_cast<double>(value));
    };
    note(Measure::Finish, toSeconds(totals.lastEnd));
    if (best && *best > 0s)
        note(Measure::Excess, toSeconds(totals.lastEnd) / toSeconds(*best) - 1);
    count(Measure::Attempts, totals.attempts);
    count(Measure::Refusals, totals.count(Outcome::Throttled));
    count(Measure::Lost, progress.calls() - progress.succeeded);
    count(Measure::Succeeded, progress.succeeded);
    if (totals.callTime.count() > 0)
        note(Measure::CallTime, toSeconds(totals.callTime.percentile(0.95)));
}

void Score::add(const Score& run)
{
    job_ = run.job_;
    for (const auto measure : allMeasures) {
        if (run[measure].runs > 0)
            note(measure, run[measure].mean);
    }
    addParts(run.parts_);
}

void Score::addParts(const Summary& summary)
{
    using Kind = ScorePart::Kind;
    std::vector<ScorePart> ofRun;
    const auto notePart = [&](Kind kind, const std::string& name, auto value) {
        ofRun.push_back({kind, name, {.mean = static_cast<double>(value)}});
    };
    const auto& names = *summary.names;
    for (const auto& [limit, count] : refusalsByLimit(summary.totals, names)) {
        if (!limit.empty())
            notePart(Kind::RefusedBy, limit, count);
    }
    for (const auto& [unit, value] : costsByUnit(summary.totals, names))
        notePart(Kind::Cost, unit, value);
    for (std::size_t request = 0; request < summary.byRequest.size(); ++request) {
        const auto& part = summary.byRequest[request];
        notePart(Kind::Succeeded, names.requests[request], part.progress.succeeded);
        notePart(Kind::Attempts, names.requests[request], part.totals.attempts);
        notePart(Kind::Throttled, names.requests[request], part.totals.count(Outcome::Throttled));
    }
    addParts(ofRun);
}

void Score::addParts(const std::vector<ScorePart>& ofRun)
{
    // A part counts as zero in each run that lacks it.
    const auto runs = (*this)[Measure::Finish].runs;
    for (const auto& part : ofRun) {
        auto known = std::ranges::find_if(parts_, [&](const ScorePart& other) {
            return other.kind == part.kind && other.name == part.name;
        });
        if (known == parts_.end())
            known = parts_.insert(known, {part.kind, part.name, {.runs = runs - 1}});
        known->spread.add(part.spread.mean);
    }
    for (auto& part : parts_) {
        if (part.spread.runs < runs)
            part.spread.add(0);
    }
}

Progress addSimulated(Score& score, const Profile& profile, const ApiSettings& api,
                      std::uint64_t seed, SimulationSink sink)
{
    Summary summary{.wantsFindings = false};
    sink.take = [&summary, also = std::move(sink.take)](const RunBatch& batch) {
        summary.add(batch);
        if (also)
            also(batch);
    };
    const auto progress = simulate(profile, api, seed, sink);
    const bool stopped = progress.cutShort == Reason::Stopped;
    score.add(summary.totals, progress,
              stopped ? std::nullopt : bestPossibleTime(profile, simulatedApi(profile), seed),
              profile.traffic.duration);
    score.addParts(summary);
    return progress;
}

Score scoreOfRun(const RunInfo& info, const Summary& summary)
{
    auto profile = info.profile;
    if (info.kind != RunKind::Simulated)
        profile.simulation = {};
    const bool known = (info.kind == RunKind::Simulated || knowsLimit(profile)) &&
                       info.kind != RunKind::Probe && info.kind != RunKind::Watched &&
                       summary.progress.calls() ==
                           std::uint64_t{profile.traffic.calls} * profile.simulation.clients &&
                       summary.progress.calls() <= maxSimulatedAttempts;
    Score score;
    score.add(summary.totals, summary.progress,
              known ? bestPossibleTime(profile, simulatedApi(profile), info.seed) : std::nullopt,
              info.kind == RunKind::Probe ? std::nullopt : profile.traffic.duration);
    score.addParts(summary);
    return score;
}

std::string describeJobTime(Duration time)
{
    const auto seconds = std::chrono::round<std::chrono::seconds>(time);
    if (seconds < 1min || time > 2min)
        return describeDuration(time);
    const auto rest = (seconds % 1min).count();
    return fmt::format("{} min{}", seconds / 1min, rest == 0 ? "" : fmt::format(" {} s", rest));
}

std::string_view titleOf(Measure measure)
{
    constexpr auto titles = names("Finish time", "Over best possible", "Attempts", "Refusals",
                                  "Lost calls", "p95 call time", "Calls done");
    return titles[static_cast<std::size_t>(measure)];
}

std::string describeValue(Measure measure, double value)
{
    if (measure == Measure::Finish || measure == Measure::CallTime)
        return describeJobTime(fromSeconds(value));
    if (measure == Measure::Excess)
        return fmt::format("{:+.1f}%", std::round(value * 1000) / 10 + 0.0);
    return value < 10 ? fmt::format("{:.2g}", value)
                      : grouped(static_cast<std::uint64_t>(std::llround(value)));
}

std::string describeRange(Measure measure, const Spread& spread)
{
    const auto low = describeValue(measure, spread.low);
    const auto high = describeValue(measure, spread.high);
    return low == high ? "" : fmt::format("{} to {}", low, high);
}

std::string describeSpread(Measure measure, const Spread& spread)
{
    if (spread.runs == 0)
        return "–";
    const auto range = describeRange(measure, spread);
    return describeValue(measure, spread.typical) + (range.empty() ? "" : " (" + range + ")");
}

} // namespace ratescope
