#include "core/attempts/Client.h"

namespace ratescope {

const Demand& demandOf(const Send& send)
{
    static const Demand plain;
    return send.demand ? *send.demand : plain;
}

bool spendsCosts(Outcome outcome, const Reply& reply)
{
    return outcome != Outcome::Throttled && reply.delivery != Delivery::Unsent &&
           reply.sequel != Reply::Sequel::Redirect;
}

Attempt attemptFor(const Send& send, const Reply& reply)
{
    static const Quota none;
    const auto& signals = reply.signals;
    const auto* scarcest = signals.scarcest(demandOf(send).costs);
    const auto& quota = scarcest ? *scarcest : none;
    return {
        .sent = reply.sent,
        .latency = reply.ended - reply.sent,
        .queued = std::max<Duration>(reply.sent - send.due, 0s),
        .callTime = reply.ended - reply.sent,
        .hint = signals.hint ? MaybeDuration(signals.hint->wait) : MaybeDuration(),
        .quotaLimit = static_cast<float>(std::min(quota.limit.value_or(-1), 1e18)),
        .quotaRemaining = static_cast<float>(std::min(quota.remaining.value_or(-1), 1e18)),
        .call = send.call,
        .number = send.number,
        .status = reply.status,
        .outcome = signalledOutcome(reply),
        .fault = reply.fault,
        .delivery = reply.delivery,
        .protocol = reply.protocol,
        .request = demandOf(send).request,
    };
}

Outcome plainOutcome(const Reply& reply)
{
    if (reply.fault == Fault::Certificate)
        return Outcome::Permanent;
    // An error status speaks for itself, but a 200 is no success until its body is whole.
    if (reply.fault != Fault::None && reply.status < 400)
        return reply.fault == Fault::Unsupported ? Outcome::Permanent : Outcome::Transient;
    if (reply.sequel == Reply::Sequel::Redirect)
        return Outcome::Success;
    if (reply.sequel == Reply::Sequel::NewToken)
        return Outcome::Transient;
    return outcomeOfStatus(reply.status);
}

Outcome signalledOutcome(const Reply& reply)
{
    const auto plain = plainOutcome(reply);
    const auto signalled = reply.signals.outcome.value_or(plain);
    return reply.fault != Fault::None && signalled == Outcome::Success ? plain : signalled;
}

} // namespace ratescope
