#include "core/tune/ShortJob.h"

#include "core/base/Random.h"
#include "core/profile/RowTable.h"

namespace ratescope {
namespace {

constexpr double fewestCallsPerClient = 10;

} // namespace

Profile shortenedJob(Profile job, double calls)
{
    const double each = std::max(std::floor(calls / job.simulation.clients), fewestCallsPerClient);
    const double stride = job.traffic.calls / each;
    if (stride <= 1)
        return job;
    job.traffic.calls = static_cast<std::uint32_t>(each);
    if (job.rowTable) {
        // At a fixed stride, requests that take turns could be missed altogether.
        Random random(0);
        auto sample = std::make_shared<RowTable>();
        for (std::uint32_t row = 0; row < job.traffic.calls; ++row)
            sample->add(
                job.rowTable->of(1 + static_cast<std::uint32_t>((row + random.unit()) * stride)));
        job.rowTable = std::move(sample);
    }
    return job;
}

} // namespace ratescope
