#include "core/sim/VirtualApi.h"

#include "core/api/Advertising.h"

namespace ratescope {
namespace {

// Clients take their streams from zero upwards.
constexpr std::uint32_t clockStream = ~0U;
constexpr std::uint32_t apiStream = clockStream - 1;
constexpr std::uint32_t travelStream = apiStream - 1;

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

VirtualApi::Response ModelledApi::handleArrival(Instant now, const Send& /*send*/)
{
    const auto answer = model_.handleArrival(now);
    if (answer.limiter)
        level_ = {now, answer.limiter->remaining / model_.settings().limiter.capacity};
    return {answer, advertisedSignals(model_.settings().limiter, answer,
                                      WallTime(now.time_since_epoch() + clockOffset_))};
}

} // namespace ratescope
