#include "core/pacing/known/KnownPacer.h"

namespace ratescope {
namespace {

/// A shorter wait is the pace itself, and gets no band on the charts.
constexpr Duration shortestHoldShown = 1500ms;

} // namespace

Instant KnownPacer::opensFor(const Demand& demand) const
{
    auto opens = otherQuotas_.whenQuotasAllow(demand);
    if (const auto found = requests_.find(demand.request); found != requests_.end()) {
        const auto& request = found->second;
        if (!request.hasSucceeded && request.inFlight > 0 && needsScout(demand))
            return never;
        opens = std::max(opens, request.heldUntil);
    }
    for (const auto& kept : limits_) {
        if (!kept->limit().covers(demand))
            continue;
        const auto hasRoom = kept->opensFor(costs_.expected(demand, kept->limit().unit));
        opens = std::max(opens, hasRoom == never ? never : hasRoom - transit_.soonest());
    }
    return opens;
}

bool KnownPacer::needsScout(const Demand& demand) const
{
    return limits_.empty() || std::ranges::any_of(limits_, [&](const auto& kept) {
               const auto& limit = kept->limit();
               return limit.covers(demand) &&
                      (isAdvertised(limit) || !costs_.knows(demand, limit.unit));
           });
}

void KnownPacer::handleLimits(Instant /*now*/, const Limits& known)
{
    limits_.resize(known.size());
    for (std::size_t index = 0; index < known.size(); ++index) {
        if (!limits_[index] || limits_[index]->limit() != known[index])
            limits_[index] = std::make_shared<Kept>(known[index]);
    }
    for (const auto& kept : limits_)
        kept->asked = 0;
    sends_ = 0;
}

void KnownPacer::handleEdit(Instant now, const Policy& policy)
{
    policy_ = policy;
    otherQuotas_.handleEdit(now, policy);
}

void KnownPacer::handleSend(Instant now, const Send& send)
{
    const auto& demand = demandOf(send);
    auto& flight = flights_[send.slot] = {now, transit_.handleSend()};
    ++requests_[demand.request].inFlight;
    ++sends_;
    for (const auto& kept : limits_) {
        if (!kept->limit().covers(demand))
            continue;
        const auto& unit = kept->limit().unit;
        kept->asked += costs_.expected(demand, unit);
        flight.tickets.emplace_back(kept, kept->book(now + transit_.soonest(),
                                                     now + transit_.usualLatest(),
                                                     costs_.reserved(demand, unit)));
    }
    otherQuotas_.handleSend(now, send);
}

void KnownPacer::handleReply(const Send& send, const Reply& reply, Decision& decision)
{
    const auto found = flights_.extract(send.slot);
    if (!found)
        return;
    const auto& flight = found.mapped();
    const auto& demand = demandOf(send);
    auto& request = requests_[demand.request];
    --request.inFlight;
    const bool accepted = decision.outcome == Outcome::Success;
    costs_.handleReply(demand, reply.signals.costs);
    otherQuotas_.handleReply(send, settle(flight, demand, reply, accepted), decision);

    if (accepted) {
        request.hasSucceeded = true;
        recovered_ |= flight.sent > slowedAt_;
        for (const auto& [kept, ticket] : flight.tickets)
            kept->handleSuccess();
    } else if (decision.outcome == Outcome::Throttled) {
        handleRefusal(flight, demand, reply);
    }
    show(reply.ended, demand);
}

Reply KnownPacer::settle(const Flight& flight, const Demand& demand, Reply reply, bool accepted)
{
    const auto latest = flight.sent + transit_.handleReply(reply.ended - flight.sent,
                                                           flight.foundConnection, accepted);
    auto& quotas = reply.signals.quotas;
    for (const auto& [kept, ticket] : flight.tickets) {
        // A refusal stays booked, as one limit may count what another refuses.
        const double amount = reply.delivery == Delivery::Unsent
                                  ? 0
                                  : costs_.taken(demand, kept->limit().unit, reply.signals.costs);
        const auto quota = std::ranges::find_if(
            quotas, [&limit = *kept](const Quota& one) { return limit.matches(one); });
        const bool isCounted = quota != quotas.end();
        kept->settle(ticket, latest, amount, isCounted ? &*quota : nullptr, reply.ended);
        if (isCounted)
            quotas.erase(quota);
    }
    return reply;
}

void KnownPacer::handleRefusal(const Flight& flight, const Demand& demand, const Reply& reply)
{
    // The refusals of one burst, or of one long block, are one piece of news.
    const bool isNews = recovered_ && flight.sent > slowedAt_;
    if (isNews) {
        slowedAt_ = reply.ended;
        recovered_ = false;
    }
    Duration penalty{};
    for (const auto& [kept, ticket] : flight.tickets) {
        penalty = std::max(penalty, penaltyOf(kept->limit()));
        if (isNews)
            kept->handleRefusal(reply.ended);
    }
    const auto hint = hintToFollow(policy_, reply.signals);
    if (hint && hint->wait > policy_.hintCeiling)
        return;
    auto& heldUntil = requests_[demand.request].heldUntil;
    heldUntil = std::max(heldUntil, reply.ended + (hint ? hint->wait + hint->rounding : penalty));
}

void KnownPacer::show(Instant now, const Demand& demand)
{
    std::optional<double> pace;
    for (const auto& kept : limits_) {
        if (const auto units = kept->pace(); units && kept->asked > 0) {
            const double calls = *units * sends_ / kept->asked;
            pace = std::min(pace.value_or(calls), calls);
        }
    }
    if (pace)
        pace_.show(now, *pace);

    if (transit_.inFlight() > 0 || requests_.size() > 1 || now < shownUntil_)
        return;
    if (const auto opens = opensFor(demand);
        opens - now >= shortestHoldShown && opens > otherQuotas_.whenQuotasAllow(demand)) {
        logHold(log_, RunEvent::Hold::Cause::QuotaSpent, now, opens);
        shownUntil_ = opens;
    }
}

} // namespace ratescope
