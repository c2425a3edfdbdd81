#include "core/sim/Simulation.h"

#include "core/base/Units.h"
#include "core/engine/Engine.h"
#include "core/limits/LimitWords.h"
#include "core/profile/Job.h"
#include "core/profile/Requests.h"
#include "core/provenance/KnownLimits.h"
#include "core/provenance/Provenance.h"
#include "core/sim/VirtualDriver.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr Duration nearbyLatency = 1ms;
constexpr std::size_t smallestBatch = 256;

Progress combinedProgress(const std::deque<Engine>& engines, bool ended)
{
    Progress all;
    for (const auto& engine : engines) {
        const auto one = engine.progress();
        all.planned += one.planned;
        all.started += one.started;
        all.succeeded += one.succeeded;
        all.failed += one.failed;
        all.asked += one.asked;
        all.lastStart = std::max(all.lastStart, one.lastStart);
        if (one.cutShort)
            all.cutShort = one.cutShort;
        else if (ended && !engine.finished())
            all.cutShort = Reason::Stopped;
    }
    return all;
}

} // namespace

bool knowsLimit(const Profile& profile)
{
    return profile.simulation.limit || ownFoundLimit(profile).limit || isDemoJob(profile.requests);
}

std::string whyNoLimit(const Profile& profile)
{
    const auto& origin = profile.found.measuredOn.origin;
    if (!profile.found.limit)
        return "No limit is known for this request.";
    return fmt::format("The profile's limits belong to another request{}.",
                       origin.empty() || origin.starts_with('#') ? ""
                                                                 : ", to " + printable(origin));
}

std::string describeSimulatedLimit(const Profile& profile)
{
    const auto api = simulatedApi(profile);
    if (!api.limited)
        return "the demo API with no limit";
    const auto limits = profile.simulation.limit.value_or(api.limits());
    const auto* owner =
        profile.simulation.limit || ownFoundLimit(profile).limit ? "" : "the demo API's ";
    return owner + describeLimits(limits) +
           (noteOnUnknownLimits(profile).empty() ? ""
                                                 : " (no limit is known for the other requests)");
}

std::string noteOnUnknownLimits(const Profile& profile)
{
    const auto found = ownFoundLimit(profile).limit;
    if (profile.simulation.limit || !found)
        return {};
    std::vector<std::string> uncovered;
    for (const auto index : requestsInJob(profile.requests)) {
        const Demand demand{.names = namesOfRequest(profile.requests[index])};
        if (std::ranges::none_of(*found, [&](const Limit& limit) { return limit.covers(demand); }))
            uncovered.push_back(profile.requests[index].name);
    }
    return uncovered.empty()
               ? ""
               : fmt::format("No limit is known for {}. If there is one, the job may take longer.",
                             fmt::join(uncovered, " or "));
}

bool knowsLatency(const Profile& profile)
{
    return profile.simulation.latency || ownFoundLimit(profile).latency ||
           isDemoJob(profile.requests);
}

std::string describeSimulatedFaults(const Profile& profile)
{
    const auto& api = profile.demo;
    std::vector<std::string> faults;
    if (api.errorShare > 0)
        faults.push_back(describeShare(api.errorShare) + " errors");
    if (api.dropShare > 0)
        faults.push_back(describeShare(api.dropShare) + " drops");
    if (api.down || api.outageStart)
        faults.emplace_back("an outage");
    return faults.empty() ? "" : fmt::format("with {}", fmt::join(faults, " and "));
}

std::string describeSimulatedApi(const Profile& profile)
{
    const auto faults = describeSimulatedFaults(profile);
    return describeSimulatedLimit(profile) + (faults.empty() ? "" : "; ") + faults;
}

ApiSettings simulatedApi(const Profile& profile)
{
    auto api = profile.demo;
    const auto& found = ownFoundLimit(profile);
    const auto& limit = profile.simulation.limit ? profile.simulation.limit : found.limit;
    if (limit)
        api.setLimits(*limit);
    if (profile.simulation.latency || (limit && !isDemoJob(profile.requests))) {
        api.latency = profile.simulation.latency.value_or(found.latency.value_or(nearbyLatency));
        api.latencyJitter = api.latency == profile.demo.latency ? api.latencyJitter : 0s;
    }
    api.latencyJitter = std::max(api.latencyJitter, profile.simulation.jitter);
    return api;
}

void checkSimulation(const Profile& profile)
{
    checkLimitsFitJob(simulatedApi(profile).limits(), profile);
    const auto& traffic = profile.traffic;
    const std::uint64_t clients = profile.simulation.clients;
    if (!traffic.duration && traffic.calls * clients > maxSimulatedAttempts)
        throw InputError("traffic.calls",
                         fmt::format("a simulation takes at most {} calls, over all its clients",
                                     grouped(maxSimulatedAttempts)));
    const auto atOnce =
        traffic.duration ? traffic.concurrency : std::min(traffic.concurrency, traffic.calls);
    if (atOnce * clients > maxSimulatedCallsAtOnce)
        throw InputError(
            "traffic.concurrency",
            fmt::format("a simulation takes at most {} calls at once, over all its clients",
                        grouped(maxSimulatedCallsAtOnce)));
}

Progress simulate(const Profile& profile, const ApiSettings& api, std::uint64_t seed,
                  const SimulationSink& sink)
{
    checkSimulation(profile);
    const auto count = profile.simulation.clients;
    const auto demands = demandsOf(profile);
    const auto& given = profile.simulation.limit;
    const auto known =
        given && profile.policy.pacing == Pacing::Known ? *given : knownLimits(profile);
    std::deque<Engine> engines;
    std::vector<Client*> clients;
    for (std::uint32_t client = 0; client < count; ++client)
        clients.push_back(&engines.emplace_back(profile.traffic, profile.policy, demands,
                                                Random(seed, client), known));

    RunBatch batch;
    Observer observer(namesOfJob(profile), sink.wantsEvents);
    LevelTrace levels(RunEvent::Level::Source::Server);
    const auto handOver = [&](bool ended) {
        for (auto& engine : engines) {
            auto events = engine.pollEvents();
            if (sink.wantsEvents && &engine == &engines.front())
                std::ranges::move(events, std::back_inserter(batch.events));
        }
        observer.complete(batch, ended);
        levels.moveEventsTo(batch.events, ended);
        std::ranges::stable_sort(batch.events, {}, &RunEvent::at);
        batch.progress = combinedProgress(engines, ended);
        if (sink.take)
            sink.take(batch);
        batch.attempts.clear();
        batch.events.clear();
    };
    // Each batch visits every client, which must cost no more than its attempts do.
    const auto batchSize = std::max<std::size_t>(smallestBatch, count);
    ModelledApi server(api, seed, profile.simulation.reconnect);
    if (sink.wantsEvents)
        server.traceLevelsTo(levels);
    std::uint64_t attempts = 0;
    VirtualDriver driver(std::move(clients), server, [&](std::size_t client, Attempt attempt) {
        attempt.call = (attempt.call - 1) * count + static_cast<std::uint32_t>(client) + 1;
        batch.attempts.push_back(attempt);
        batch.now = std::max(batch.now, attempt.ended());
        server.traceRefills(batch.now);
        if (++attempts % batchSize != 0)
            return;
        handOver(false);
        if (attempts >= maxSimulatedAttempts || (sink.keepGoing && !sink.keepGoing()))
            driver.abandon();
    });
    driver.observeWith(observer);
    driver.run();
    handOver(true);
    return batch.progress;
}

} // namespace ratescope
