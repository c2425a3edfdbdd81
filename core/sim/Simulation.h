#pragma once

#include "core/attempts/RunBatch.h"
#include "core/profile/Profile.h"

namespace ratescope {

/// A simulation is stopped here, as a run of fixed duration with no latency could go on for days.
inline constexpr std::uint64_t maxSimulatedAttempts = 100'000'000;
inline constexpr std::uint64_t maxSimulatedCallsAtOnce = 5'000'000;

/// Where a simulation's output goes. Any part may be left out.
struct SimulationSink {
    /// A few hundred attempts at a time. With several clients, their calls are numbered in turn.
    BatchSink take;
    /// Asked after each batch. False stops the simulation.
    std::function<bool()> keepGoing;
    /// The first client's only: the others' would say the same many times over.
    bool wantsEvents = false;
};

/// Whether the profile gives a limit, holds a probe's for its request, or aims at the demo API.
/// If not, a simulation says nothing about its API.
bool knowsLimit(const Profile& profile);
/// A sentence, for a profile that does not.
std::string whyNoLimit(const Profile& profile);
/// "the demo API's 20 requests a second, in bursts of up to 11"
std::string describeSimulatedLimit(const Profile& profile);
/// A sentence that names the job's requests which none of its known limits covers. Empty for none.
std::string noteOnUnknownLimits(const Profile& profile);
/// Whether the simulated latency was given or measured, or is the demo API's.
bool knowsLatency(const Profile& profile);
/// "with 6% errors", or empty.
std::string describeSimulatedFaults(const Profile& profile);
/// The limit and the faults.
std::string describeSimulatedApi(const Profile& profile);
/// The API that the profile's simulation settings describe. Its faults are the demo API's.
ApiSettings simulatedApi(const Profile& profile);

/// Throws an InputError for traffic that is too large to simulate, or limits that do not fit the
/// job.
void checkSimulation(const Profile& profile);

/// Runs the profile's traffic and policy on virtual time. One seed gives one result.
/// Returns the progress of all clients together. Throws as checkSimulation().
Progress simulate(const Profile& profile, const ApiSettings& api, std::uint64_t seed,
                  const SimulationSink& sink);

} // namespace ratescope
