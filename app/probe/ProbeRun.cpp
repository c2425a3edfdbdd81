#include "app/probe/ProbeRun.h"

#include "app/run/RowCalls.h"
#include "core/probe/stages/ProbeStages.h"
#include "core/profile/Job.h"
#include "core/profile/Requests.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

std::vector<JobRequest> requestsToProbe(const RunPlan& plan)
{
    if (plan.rows)
        return {{plan.rows->callOf(plan.rows->firstRow(), 1).demand}};
    const auto& profile = plan.info.profile;
    const auto demands = demandsByRequest(profile);
    std::vector<JobRequest> requests;
    for (const auto index : requestsInJob(profile.requests))
        requests.push_back({std::make_shared<const Demand>(demands[index]),
                            static_cast<double>(profile.requests[index].share)});
    double total = 0;
    for (const auto& request : requests)
        total += request.share;
    for (auto& request : requests)
        request.share /= total;
    return requests;
}

} // namespace

std::unique_ptr<Prober> makeProber(RunPlan& plan, const Limits& expected, Prober::Listener listener)
{
    auto& profile = plan.info.profile;
    const auto requests = requestsToProbe(plan);
    Stages stages;
    if (expected.empty()) {
        if (requests.size() > mostRequestsProbed)
            throw InputError(fmt::format("a probe measures at most {} requests, and this job has "
                                         "{}. Choose some, as with --only {}",
                                         mostRequestsProbed, requests.size(),
                                         requests.front().demand->names.front()));
        stages = stagesToFind(requests, plan.info.seed);
    } else {
        std::vector<Demand> demands(requests.size());
        std::ranges::transform(requests, demands.begin(),
                               [](const JobRequest& request) { return *request.demand; });
        const auto expectations = expectationsOf(expected, demands);
        profile.probe = budgetsFor(expectations, profile.probe);
        stages = stagesToCheck(expectations);
    }
    return std::make_unique<Prober>(ProbeBudget(profile.probe), profile.policy.timeout,
                                    std::move(stages), std::move(listener));
}

} // namespace ratescope
