#include "core/tune/Ranking.h"

#include "core/pacing/known/KeptLimit.h"
#include "core/retry/ExportedPacing.h"

namespace ratescope {
namespace {

/// Finish times that differ by less than this share and this time count as equal.
constexpr double sameTimeShare = 0.03;
constexpr Duration sameTimeGap = 100ms;
/// More refusals than this for each call are hammering, unless there is only one in all.
constexpr double politeRefusalsPerCall = 0.01;
/// Losses that faults cause in any case vary by up to so many standard deviations.
constexpr double chanceDeviations = 3;

double meanOf(const Trial& trial, Measure measure)
{
    return trial.score[measure].mean;
}

double excessOver(double allowed, double value)
{
    return std::max(value - allowed, 0.0);
}

double politeRefusals(const Trial& trial, const Limits& limits)
{
    const bool punishes =
        std::ranges::any_of(limits, [](const Limit& limit) { return penaltyOf(limit) > 0s; });
    const auto calls = static_cast<double>(trial.score.job().calls);
    return punishes ? 0 : std::max(politeRefusalsPerCall * calls, 1.0);
}

} // namespace

bool hammers(const Trial& trial, const Limits& limits)
{
    return meanOf(trial, Measure::Refusals) > politeRefusals(trial, limits);
}

void rankTrials(std::vector<Trial>& trials, const Goal& goal, const Limits& limits)
{
    if (trials.empty())
        return;
    const auto lost = [](const Trial& trial) { return meanOf(trial, Measure::Lost); };
    const double leastLost = lost(*std::ranges::min_element(trials, {}, lost));
    const double polite = politeRefusals(trials.front(), limits);
    const bool timed = goal.aim == Aim::Deadline;

    // What no speed makes up for, the gravest first.
    const auto flawsOf = [&](const Trial& trial) {
        return std::tuple(
            exportedPacing(trial.policy.pacing) != trial.policy.pacing,
            excessOver(leastLost + chanceDeviations * std::sqrt(leastLost), lost(trial)),
            timed && trial.score[Measure::Finish].high > toSeconds(goal.deadline),
            excessOver(polite, meanOf(trial, Measure::Refusals)));
    };
    const auto& quickest = *std::ranges::min_element(trials, {}, [&](const Trial& trial) {
        return std::pair(flawsOf(trial), meanOf(trial, Measure::Finish));
    });
    const double soonEnough =
        meanOf(quickest, Measure::Finish) * (1 + sameTimeShare) + toSeconds(sameTimeGap);

    std::ranges::stable_sort(trials, {}, [&](const Trial& trial) {
        const auto& finish = trial.score[Measure::Finish];
        const double refusals = meanOf(trial, Measure::Refusals);
        const double late = timed ? excessOver(toSeconds(goal.deadline), finish.high)
                                  : excessOver(soonEnough, finish.mean);
        // Of two that do alike, the one that corrects itself is safer on the real API.
        return std::tuple(flawsOf(trial), goal.aim == Aim::FewestRefusals ? refusals : 0, late,
                          refusals, excessOver(soonEnough, finish.mean),
                          trial.policy.pacing != Pacing::Known, finish.mean);
    });
}

} // namespace ratescope
