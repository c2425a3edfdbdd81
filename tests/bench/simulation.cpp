// How many attempts a second the simulator gets through on one core, totals included.

#include "core/sim/Simulation.h"

#include "core/limits/LimitText.h"
#include "core/results/Totals.h"
#include "core/retry/Presets.h"

#include <fmt/format.h>

#include <ctime>

using namespace ratescope;

namespace {

void measure(const char* preset, const char* limit, std::uint32_t clients, std::uint32_t calls)
{
    Profile profile{.traffic = {.calls = calls, .concurrency = 16},
                    .policy = presetNamed(preset).policy,
                    .simulation = {.limit = parseLimits(limit), .clients = clients}};
    auto api = profile.demo;
    api.setLimits(parseLimits(limit));
    double fastest = 1e9;
    Totals totals;
    for (double spent = 0; spent < 0.3;) {
        totals = {};
        const auto start = std::clock();
        simulate(profile, api, 1, {.take = [&](const RunBatch& batch) {
                     for (const auto& attempt : batch.attempts)
                         totals.add(attempt);
                 }});
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        fastest = std::min(fastest, seconds);
        spent += seconds;
    }
    fmt::print("{:13} {:45} {:6} x {:6} calls: {:8} attempts in {:6.1f} ms, {:.2f} million/s\n",
               preset, limit, clients, calls, totals.attempts, fastest * 1e3,
               static_cast<double>(totals.attempts) / fastest / 1e6);
    std::fflush(stdout);
}

} // namespace

int main()
{
    constexpr auto bucket = "token-bucket:rate=20/s,capacity=11";
    constexpr auto window = "fixed-window:limit=40,window=2s,hint=ietf";
    for (const auto* preset : {"default", "aws-adaptive", "learned"}) {
        measure(preset, bucket, 1, 200'000);
        measure(preset, window, 1, 200'000);
        measure(preset, "10/s; 100/min", 1, 200'000);
    }
    measure("default", "token-bucket:rate=2000/s,capacity=1000", 10'000, 5);
    for (const auto clients : {100U, 1000U})
        measure("learned", "token-bucket:rate=200/s,capacity=100", clients, 100);
    // Each has the same share as each of the hundred.
    measure("learned", "token-bucket:rate=2000/s,capacity=1000", 1000, 100);
}
