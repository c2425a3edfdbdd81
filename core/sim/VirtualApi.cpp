#include "core/sim/VirtualApi.h"

#include "core/api/Advertising.h"

namespace ratescope {
namespace {

// Clients take their streams from zero upwards.
constexpr std::uint32_t clockStream = ~0U;
constexpr std::uint32_t apiStream = clockStream - 1;
constexpr std::uint32_t travelStream = apiStream - 1;

/// A level is looked at often enough to draw its rise, but less often than once for each pixel of
/// the run so far.
constexpr int looksPerRefill = 32;
constexpr int looksPerRun = 1000;

} // namespace

ModelledApi::ModelledApi(const ApiSettings& settings, std::uint64_t seed, Duration retryDelay)
    : clockOffset_(Random(seed, clockStream).between(Duration(0), Duration(24h))),
      retryDelay_(retryDelay), random_(seed, travelStream),
      model_(settings, Random(seed, apiStream), clockOffset_)
{
}

Duration ModelledApi::travelTime(const Send& send)
{
    return send.number > 1 ? scaled(retryDelay_, random_.unit()) : 0s;
}

void ModelledApi::traceRefills(Instant now)
{
    const auto& set = model_.limits();
    for (std::size_t index = 0; levels_ && index < set.limits().size(); ++index) {
        const auto refill = refillTime(set.limits()[index].rule);
        const auto step =
            std::max({refill / looksPerRefill, now.time_since_epoch() / looksPerRun, Duration(1)});
        auto& next = nextLooks_[index];
        // Where room comes back as requests leave, only the present level is known.
        for (next = refill > 0s ? next : now; next <= now; next += step) {
            const double room = set.roomLeft(index, next);
            levels_->show(next, set.names()[index], room);
            next = room < 1 ? next : now;
        }
    }
}

VirtualApi::Response ModelledApi::handleArrival(Instant now, const Send& send)
{
    traceRefills(now);
    const auto& limits = model_.limits();
    // Each part is made in its place, as moving them would be a tenth of a simulation's work.
    Response response{model_.handleArrival(now, demandOf(send)),
                      advertisedSignals(limits, response.answer.verdict,
                                        WallTime(now.time_since_epoch() + clockOffset_))};
    const auto& verdict = response.answer.verdict;
    if (verdict.refusedBy)
        response.refusedBy = limits.names()[*verdict.refusedBy];
    if (levels_) {
        for (const auto& ruling : verdict.rulings)
            levels_->show(now, limits.names()[ruling.limit], limits.roomLeft(ruling.limit, now));
    }
    return response;
}

} // namespace ratescope
