#include "core/sim/BestPossible.h"

#include "core/sim/VirtualApi.h"

namespace ratescope {

std::optional<Duration> bestPossibleTime(const Profile& profile, const ApiSettings& api,
                                         std::uint64_t seed)
{
    const auto& traffic = profile.traffic;
    if (traffic.duration)
        return std::nullopt;
    const std::uint64_t clients = profile.simulation.clients;
    const bool timed = api.limited && sustainedRate(api.limiter);
    auto places = std::min(traffic.concurrency, traffic.calls) * clients;
    if (api.limited && !timed)
        places = std::min<std::uint64_t>(places, api.limiter.capacity);

    const auto limiter = makeLimiter(api.limiter, ModelledApi(api, seed).clockOffset());
    std::vector<Instant> freeAt(places);
    Schedule schedule(traffic);
    Instant now;
    for (std::uint64_t call = 0; call < traffic.calls * clients; ++call) {
        auto& place = freeAt[call % places];
        now = std::max({now, place, schedule.nextStart()});
        if (timed) {
            now = std::min(now + limiter->state(now).retryIn, never);
            limiter->admit(now);
        }
        place = now + api.latency;
        if ((call + 1) % clients == 0)
            schedule.handleStart(schedule.nextStart());
    }
    return now.time_since_epoch() + api.latency;
}

} // namespace ratescope
