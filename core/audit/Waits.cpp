#include "core/audit/Waits.h"

namespace ratescope {
namespace {

/// A program that is slow to start is heavy, or its machine is busy, so noise is reckoned from
/// that time. The first retry has more, since it runs code that has not been loaded or compiled.
constexpr Duration leastNoise = 15ms;
constexpr double noiseShareOfStart = 0.015;
constexpr double firstNoiseShareOfStart = 0.05;

/// Waits that lie this close together, in time and for their length, spread no load.
constexpr Duration widestSteadySpread = 12ms;
constexpr double widestSteadyShare = 0.04;

Duration usualStartUp(const Trials& trials)
{
    Rung starts;
    for (const auto& trial : trials) {
        if (!trial.arrivals.empty())
            starts.waits.push_back(trial.arrivals.front().at - trial.started);
    }
    std::ranges::sort(starts.waits);
    return starts.median();
}

/// Noise only ever lengthens a wait, and hits few runs hard. So the shorter half of steady waits
/// stays together, while jitter spreads it too.
Duration spreadOf(const Rung& rung)
{
    return rung.median() - rung.lowest();
}

Scatter scatterOf(std::span<const Rung> rungs)
{
    while (!rungs.empty() && rungs.back().waits.size() < fewestRunsCompared)
        rungs = rungs.first(rungs.size() - 1);
    if (rungs.empty())
        return Scatter::Unclear;

    const auto spreadBeyond = [&](int times) {
        return std::ranges::count_if(
            rungs, [times](const Rung& rung) { return spreadOf(rung) > times * rung.noise; });
    };
    // Noise on the first retry alone is too common to be taken for jitter.
    const auto warm = rungs.subspan(rungs.size() > 1 ? 1 : 0);
    Duration spread{};
    Duration noise{};
    for (const auto& rung : warm) {
        spread += spreadOf(rung) / std::ssize(warm);
        noise += rung.noise / std::ssize(warm);
    }
    if (spread > noise || spreadBeyond(4) > 0)
        return Scatter::Jitter;
    const auto longest = std::ranges::max(rungs, {}, &Rung::lowest).lowest();
    const auto steady = std::min(widestSteadySpread, scaled(longest, widestSteadyShare));
    return spread <= steady && spreadBeyond(2) == 0 ? Scatter::None : Scatter::Unclear;
}

} // namespace

std::optional<Case> measuredCase(const Trials& trials)
{
    std::optional<Case> first;
    for (const auto& trial : trials) {
        if (trial.kind == Case::Success || hasHint(trial.kind) || !trial.wasRetried())
            continue;
        if (trial.isRepeat)
            return trial.kind;
        first = first.value_or(trial.kind);
    }
    return first;
}

std::span<const Rung> comparedRungs(const Waits& waits)
{
    return std::span(waits.rungs).first(std::min(waits.rungs.size(), mostWaitsCompared));
}

Waits waitsOf(const Trials& trials)
{
    const auto kind = measuredCase(trials);
    if (!kind)
        return {};
    Waits waits{.kind = *kind};
    for (const auto& trial : trials) {
        if (trial.kind != kind || !trial.wasRetried())
            continue;
        const auto& run = waits.runs.emplace_back(trial.waits());
        waits.rungs.resize(std::max(waits.rungs.size(), run.size()));
        for (std::size_t index = 0; index < run.size(); ++index)
            waits.rungs[index].waits.push_back(run[index]);
    }
    const auto startUp = usualStartUp(trials);
    for (auto& rung : waits.rungs) {
        const bool isFirst = &rung == &waits.rungs.front();
        std::ranges::sort(rung.waits);
        rung.noise =
            leastNoise + scaled(startUp, isFirst ? firstNoiseShareOfStart : noiseShareOfStart);
    }
    waits.scatter = scatterOf(waits.rungs);
    return waits;
}

} // namespace ratescope
