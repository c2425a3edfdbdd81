#include "core/probe/diagnosis/ProbedLimit.h"

#include "core/probe/diagnosis/Precision.h"

namespace ratescope {

ProbedLimit probedLimitOf(const Diagnosis& diagnosis)
{
    const auto& first = diagnosis.candidates.front();
    ProbedLimit found{.limit = {.rule = estimateOf(first),
                                .restarts = diagnosis.restarts,
                                .source = LimitSource::Measured},
                      .capacity = first.capacity,
                      .lockOut = diagnosis.lockOut.value_or(Range::nothing()),
                      .step = first.best.spec.step ? first.step : Range::nothing(),
                      .countsRefusals = first.countsRefusals,
                      .alignment = first.alignment};
    for (const auto& candidate : diagnosis.candidates) {
        found.rate.include(candidate.rate);
        found.window.include(candidate.window);
        if (&candidate != &first)
            found.alike.push_back(candidate.algorithm);
    }
    if (diagnosis.lockOut)
        found.limit.lockOut =
            std::clamp<Duration>(roundestDurationIn(found.lockOut), 1ms, maxWindow);
    return found;
}

} // namespace ratescope
