#include "core/probe/diagnosis/Precision.h"

#include "core/algorithms/Description.h"
#include "core/base/Units.h"
#include "core/limits/LimitText.h"

namespace ratescope {
namespace {

/// Beyond this spread a range's middle means little, and a limiter known to fit stands for it.
constexpr double vagueSpread = 0.2;

LimiterSpec middleOf(const Candidate& candidate)
{
    auto spec = candidate.best.spec;
    spec.countsRefusals = candidate.countsRefusals.value_or(false);
    spec.alignment =
        descriptionOf(spec.algorithm).resetsAtOnce()
            ? spec.alignment
            : candidate.alignment.value_or(descriptionOf(spec.algorithm).usualAlignment());
    spec.rate.perSecond = std::clamp(spec.rate.perSecond, 1.0 / 86000, 1e6);
    if (spreadOf(candidate.rate) > vagueSpread)
        return spec;
    if (candidate.capacity.width() > 1 && spreadOf(candidate.capacity) < vagueSpread)
        spec.capacity = static_cast<std::uint32_t>(std::lround(roundestIn(candidate.capacity)));
    if (hasWindow(spec.algorithm) && spreadOf(candidate.window) < vagueSpread) {
        spec.window = fromSeconds(roundestIn(candidate.window));
    } else if (hasRate(spec.algorithm)) {
        const double unit = candidate.rate.high < 1 ? 60 : 1;
        spec.rate = {roundestIn({candidate.rate.low * unit, candidate.rate.high * unit}) / unit};
    }
    return spec;
}

} // namespace

double roundestIn(Range range)
{
    const double middle = range.middle();
    for (int digits = 0; digits < 6; ++digits) {
        const double unit = std::pow(10.0, std::floor(std::log10(middle)) - digits);
        const double round = std::round(middle / unit) * unit;
        if (std::abs(round - middle) <= range.width() * (digits < 2 ? 0.5 : 0.15) &&
            std::abs(round - middle) < 0.008 * middle + range.width() * 0.1)
            return round;
    }
    return middle;
}

double spreadOf(Range range)
{
    return range.empty() ? 0 : range.width() / 2 / range.middle();
}

double wantedSpread(const Candidate& candidate, double blur)
{
    const double window = toSeconds(refillTime(candidate.best.spec));
    // A bucket's rate can be averaged over many refills.
    const double blurred = blur / (hasRate(candidate.algorithm) ? std::max(window, 1.0) : window);
    return window > 0 ? std::min(0.011 + 1.5 * blurred, std::clamp(blurred, 0.035, 0.1)) : 0;
}

bool isTight(const Candidate& candidate, double blur)
{
    const double refilledUnseen = hasRate(candidate.algorithm) ? 2 * blur * candidate.rate.low : 0;
    return spreadOf(candidate.rate) <= wantedSpread(candidate, blur) &&
           candidate.capacity.width() <=
               std::max(1.0, 0.02 * candidate.capacity.low + refilledUnseen);
}

bool isComplete(const Candidate& candidate)
{
    return candidate.capacity.width() <= 0.01 * candidate.capacity.low &&
           candidate.countsRefusals.has_value() &&
           (candidate.alignment || !descriptionOf(candidate.algorithm).resetsAtOnce());
}

bool spansWindows(const Diagnosis& diagnosis)
{
    const auto& spec = diagnosis.candidates.front().best.spec;
    return diagnosis.explained.back().sent - diagnosis.explained.front().sent >=
           scaled(refillTime(spec), hasRate(spec.algorithm) ? 1 : 2.5);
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

LimiterSpec endOf(const Candidate& candidate, double Range::*end)
{
    auto spec = estimateOf(candidate);
    spec.capacity = static_cast<std::uint32_t>(candidate.capacity.*end);
    if (hasRate(spec.algorithm))
        spec.rate = parseRate(formatRate({candidate.rate.*end}));
    else if (hasWindow(spec.algorithm))
        spec.window = fromSeconds(spec.capacity / candidate.rate.*end);
    return spec;
}

LimiterSpec estimateOf(const Candidate& candidate)
{
    // Through its text, so that it is the same after the profile has been saved and read.
    return parseLimit(formatLimit({middleOf(candidate)})).rule;
}

} // namespace ratescope
