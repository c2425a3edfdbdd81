#include "core/sim/IdealClient.h"

#include "core/limits/Throughput.h"
#include "core/profile/Job.h"
#include "core/sim/VirtualApi.h"

namespace ratescope {

IdealClient::IdealClient(const Profile& profile, const ApiSettings& api, std::uint64_t seed)
    : clients_(profile.simulation.clients), calls_(profile.traffic.calls * clients_),
      latency_(api.latency), demands_(demandsOf(profile)), schedule_(profile.traffic),
      timed_({}, ModelledApi(api, seed).clockOffset())
{
    auto atOnce = std::min(profile.traffic.concurrency * clients_, calls_);
    const auto limits = api.limits();
    Limits timed;
    for (std::size_t place = 0; place < limits.size(); ++place) {
        if (!limitsConcurrency(limits[place].rule.algorithm)) {
            timed.push_back(limits[place]);
            placesOfTimed_.push_back(place);
        } else if (const auto allowed = throughputOf({limits[place]}, demands_).concurrency;
                   allowed && *allowed < static_cast<double>(atOnce + 1)) {
            atOnce = static_cast<std::uint64_t>(std::max(*allowed, 1.0));
            narrowest_ = place;
        }
    }
    timed_.handleEdit(timed);
    freeAt_.resize(atOnce);
}

IdealClient::Call IdealClient::makeCall()
{
    const auto due = std::max(now_, schedule_.nextStart());
    auto& freeAt = freeAt_[made_ % freeAt_.size()];
    const auto ready = std::max(due, freeAt);
    Call call{.demand = demands_.of(static_cast<std::uint32_t>(made_ / clients_ + 1)),
              .sent = ready};
    if (ready > due && narrowest_) {
        call.heldBy = narrowest_;
        call.held = ready - due;
    }
    for (std::size_t index = 0; index < placesOfTimed_.size(); ++index) {
        const auto& limit = timed_.limits()[index];
        if (!limit.covers(*call.demand))
            continue;
        const auto wait = timed_.stateOf(index, ready, limit.amountFor(*call.demand)).retryIn;
        if (ready + wait > call.sent) {
            call.sent = std::min(ready + wait, never);
            call.heldBy = placesOfTimed_[index];
            call.held = wait;
        }
    }
    if (call.sent != never) {
        now_ = call.sent;
        timed_.judge(now_, *call.demand);
        freeAt = now_ + latency_;
    }
    if (++made_ % clients_ == 0)
        schedule_.handleStart(schedule_.nextStart());
    return call;
}

} // namespace ratescope
