#include "core/evidence/Observation.h"

namespace ratescope {

Duration latencyQuantile(Trace trace, Admission admission, double share)
{
    std::vector<Duration> latencies;
    for (const auto& seen : trace) {
        if (seen.admission == admission)
            latencies.push_back(seen.latency());
    }
    if (latencies.empty())
        return 0s;
    const auto chosen =
        latencies.begin() + std::lround(share * static_cast<double>(latencies.size() - 1));
    std::ranges::nth_element(latencies, chosen);
    return *chosen;
}

Duration latencyFloor(Trace trace, Admission admission)
{
    constexpr int fewestSamples = 4;
    constexpr double spreadsBelowLeast = 3;
    const auto samples = std::ranges::count(trace, admission, &Observation::admission);
    if (samples < fewestSamples)
        return 0s;
    const auto least = latencyQuantile(trace, admission, 0);
    const auto spread = latencyQuantile(trace, admission, 0.5) - least;
    return std::max<Duration>(least - scaled(spread, spreadsBelowLeast / std::sqrt(samples)), 0s);
}

Duration quickestTripIn(Trace trace)
{
    const auto accepted = latencyFloor(trace, Admission::Accepted);
    return latencyQuantile(trace, Admission::Refused, 0) >= accepted
               ? accepted
               : latencyFloor(trace, Admission::Refused);
}

Duration networkTimeIn(Trace trace)
{
    const auto refusal = latencyQuantile(trace, Admission::Refused, 0);
    return refusal + briefestWork <= latencyQuantile(trace, Admission::Accepted, 0) ? refusal : 0s;
}

Duration leadOverAnswers(Trace trace)
{
    // Some servers tidy up for a moment after they have answered.
    constexpr double share = 0.85;
    return scaled(std::min(networkTimeIn(trace), quickestTripIn(trace)), share);
}

} // namespace ratescope
