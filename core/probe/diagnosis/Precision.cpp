#include "core/probe/diagnosis/Precision.h"

#include "core/algorithms/Description.h"
#include "core/base/Units.h"
#include "core/limits/LimitText.h"
#include "core/probe/diagnosis/Rounding.h"
#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// Beyond this spread a range's middle means little, and a limiter known to fit stands for it.
constexpr double vagueSpread = 0.2;
/// Any value in a range of this spread is within 3% of the truth.
constexpr double fineSpread = 0.014;
/// Jitter widens what is wanted by this many blurs in a window, as far as `blurredSpreads` allows.
constexpr double blursOfSpread = 1.5;
constexpr Range blurredSpreads{0.035, 0.1};
/// A step's gain that is known to this many tokens either way can be only one whole number.
constexpr double tokensOfDoubt = 0.4;
/// A capacity is known well enough within one request, or within this share.
constexpr double capacityTolerance = 0.02;
/// A prediction from ranges up to this much wider than wanted is still sharp enough to fail.
constexpr double nearSpread = 0.05;
/// A rule has been seen to repeat after this many windows, as the first may be cut short.
constexpr double windowsToRepeat = 2.5;
/// A lock-out is no longer than the quickest recovery. Below these shares of a window it cannot be
/// mistaken for the window's end, or for a smooth refill.
constexpr double harmlessLockOut = 0.04;
constexpr double harmlessLockOutIfSmooth = 0.5;
/// Polls would not have kept up a lock-out of this share of the whole.
constexpr double harmlessRestart = 0.15;

Alignment likelierAlignment(const Candidate& candidate)
{
    double onClock = 0;
    for (const auto& hypothesis : candidate.hypotheses)
        onClock += hypothesis.spec.alignment == Alignment::Clock ? hypothesis.weight : 0;
    return 2 * onClock > candidate.weight() ? Alignment::Clock : Alignment::FirstRequest;
}

/// What a bucket gains while a request's arrival is in doubt, and so hides of its capacity.
double refilledUnseen(const Candidate& candidate, double blur)
{
    return hasRate(candidate.algorithm) ? 2 * blur * candidate.rate.low : 0;
}

LimiterSpec middleOf(const Candidate& candidate)
{
    auto spec = candidate.best.spec;
    const auto& description = descriptionOf(spec.algorithm);
    spec.countsRefusals = candidate.countsRefusals.value_or(false);
    spec.alignment = description.resetsAtOnce()
                         ? likelierAlignment(candidate)
                         : candidate.alignment.value_or(description.usualAlignment());
    spec.rate = std::clamp(spec.rate, slowestRate, fastestRate);
    if (spreadOf(candidate.rate) > vagueSpread)
        return spec;
    if (candidate.capacity.width() > 1 && spreadOf(candidate.capacity) < vagueSpread)
        spec.capacity = static_cast<std::uint32_t>(std::lround(roundestIn(candidate.capacity)));
    if (hasWindow(spec.algorithm) && spreadOf(candidate.window) < vagueSpread)
        spec.window = roundestDurationIn(candidate.window);
    else if (hasRate(spec.algorithm))
        spec.rate = roundestRateIn(candidate.rate);
    if (spec.step && spreadOf(candidate.step) < vagueSpread) {
        const double step = toSeconds(spec.step.emplace(roundestDurationIn(candidate.step)));
        spec.rate = {roundestIn({candidate.rate.low * step, candidate.rate.high * step}) / step};
    }
    return spec;
}

} // namespace

double spreadOf(Range range)
{
    return range.empty() ? 0 : range.width() / 2 / range.middle();
}

double wantedSpread(const Candidate& candidate, double blur)
{
    const double window = toSeconds(refillTime(candidate.best.spec));
    // Nearly all steps are of whole tokens, so the roundest gain in a wider range is right.
    if (const auto step = candidate.best.spec.step; step && spreadOf(candidate.step) < fineSpread)
        return std::clamp(tokensOfDoubt / (candidate.rate.high * toSeconds(*step)),
                          blurredSpreads.low, blurredSpreads.high);
    // A bucket's rate can be averaged over many refills.
    const double blurred = blur / (hasRate(candidate.algorithm) ? std::max(window, 1.0) : window);
    return window > 0 ? std::min(fineSpread + blursOfSpread * blurred,
                                 std::clamp(blurred, blurredSpreads.low, blurredSpreads.high))
                      : 0;
}

bool isTight(const Candidate& candidate, double blur)
{
    return spreadOf(candidate.rate) <= wantedSpread(candidate, blur) &&
           candidate.capacity.width() <= std::max(1.0, capacityTolerance * candidate.capacity.low +
                                                           refilledUnseen(candidate, blur));
}

bool isNear(const Candidate& candidate, double blur)
{
    return isTight(candidate, blur) ||
           (spreadOf(candidate.rate) <= wantedSpread(candidate, blur) + nearSpread &&
            (candidate.capacity.width() <= 2 + refilledUnseen(candidate, blur) ||
             spreadOf(candidate.capacity) <= nearSpread));
}

bool isComplete(const Candidate& candidate)
{
    return candidate.capacity.width() <= capacityTolerance / 2 * candidate.capacity.low &&
           candidate.countsRefusals.has_value() &&
           (candidate.alignment || !descriptionOf(candidate.algorithm).resetsAtOnce());
}

bool spansWindows(const Diagnosis& diagnosis)
{
    const auto& spec = diagnosis.candidates.front().best.spec;
    return diagnosis.explained.back().sent - diagnosis.explained.front().sent >=
           scaled(refillTime(spec), hasRate(spec.algorithm) ? 1 : windowsToRepeat);
}

bool mayHideLockOut(const Diagnosis& diagnosis)
{
    const auto& spec = diagnosis.candidates.front().best.spec;
    const auto window = refillTime(spec);
    if (diagnosis.lockOut || diagnosis.queueing || window == 0s || diagnosis.trustsRemaining())
        return false;
    const double harmless =
        descriptionOf(spec.algorithm).refillsSmoothly ? harmlessLockOutIfSmooth : harmlessLockOut;
    const auto quickest = quickestRecovery(diagnosis.explained);
    return quickest > scaled(window, harmless) + fromSeconds(2 * diagnosis.blur) &&
           longestStreak(diagnosis.explained) < quickest;
}

bool isRestartUntested(const Diagnosis& diagnosis, Trace trace)
{
    if (!diagnosis.lockOut)
        return false;
    const auto from = diagnosis.restarts ? &Streak::first : &Streak::last;
    const double share = diagnosis.restarts ? 1 + harmlessRestart : harmlessRestart;
    return toSeconds(quickestRecovery(trace, from)) >
           share * diagnosis.lockOut->high + 4 * diagnosis.blur;
}

bool areOneRule(std::span<const Candidate> candidates)
{
    if (candidates.size() <= 1)
        return !candidates.empty();
    // So are a counter and a window on the clock.
    const auto alignmentOf = [](const Candidate& candidate) {
        const auto& description = descriptionOf(candidate.algorithm);
        return description.resetsAtOnce() ? candidate.alignment : description.usualAlignment();
    };
    const auto alignment = alignmentOf(candidates.front());
    return alignment && std::ranges::all_of(candidates, [&](const Candidate& candidate) {
               return !limitsConcurrency(candidate.algorithm) && candidate.capacity.high <= 1 &&
                      alignmentOf(candidate) == alignment;
           });
}

LimiterSpec estimateOf(const Candidate& candidate)
{
    // Through its text, so that it is the same after the profile has been saved and read.
    return parseLimit(formatLimit({middleOf(candidate)})).rule;
}

} // namespace ratescope
