#include "core/probe/stages/ProbeStages.h"

#include "core/probe/SearchStage.h"
#include "core/probe/stages/CrowdStage.h"
#include "core/probe/stages/ExpectStage.h"
#include "core/probe/stages/SurveyStage.h"

namespace ratescope {

Stages stagesToFind(std::vector<JobRequest> requests, std::uint64_t seed)
{
    const auto stagesFor = [seed](const JobRequest& request, bool knowsLimits) {
        Stages stages;
        if (!knowsLimits)
            stages.push_back(std::make_shared<SurveyStage>(request.demand));
        stages.push_back(std::make_shared<SearchStage>(Random(seed), request.demand));
        return stages;
    };
    if (requests.size() == 1)
        return stagesFor(requests.front(), false);
    return {std::make_shared<JobStage>(std::move(requests), stagesFor)};
}

Stages stagesToCheck(std::span<const Expectation> expectations)
{
    Limits all(expectations.size());
    std::ranges::transform(expectations, all.begin(), &Expectation::limit);
    Stages stages;
    for (const auto& expected : expectations) {
        if (expected.window() > 0s)
            stages.push_back(std::make_shared<ExpectStage>(expected, all));
        else
            stages.push_back(std::make_shared<CrowdStage>(expected, all));
    }
    return stages;
}

} // namespace ratescope
