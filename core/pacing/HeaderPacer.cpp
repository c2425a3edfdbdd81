#include "core/pacing/HeaderPacer.h"

namespace ratescope {
namespace {

/// A server may invent a name for each response.
constexpr std::size_t mostAccounts = 4 * maxQuotas;

const Quota* quotaNamed(const Signals& signals, std::string_view name)
{
    const auto found = std::ranges::find(signals.quotas, name, &Quota::name);
    return found != signals.quotas.end() && found->enforced ? &*found : nullptr;
}

} // namespace

Instant HeaderPacer::opensAt() const
{
    // Among several requests there may always be one that can go.
    if (answered_.size() != 1)
        return {};
    auto opens = answered_.begin()->second ? Instant{} : never;
    for (const auto& account : accounts_) {
        if (!account.covered.empty())
            opens = std::max(opens, whenHolds(account, account.leastAmount));
    }
    return opens;
}

Instant HeaderPacer::opensFor(const Demand& demand) const
{
    const auto known = answered_.find(demand.request);
    return known == answered_.end() || known->second ? whenQuotasAllow(demand) : never;
}

Instant HeaderPacer::whenQuotasAllow(const Demand& demand) const
{
    Instant opens;
    for (const auto& account : accounts_) {
        if (const auto amount = amountFor(account, demand))
            opens = std::max(opens, whenHolds(account, *amount));
    }
    return opens;
}

std::optional<double> HeaderPacer::amountFor(const Account& account, const Demand& demand) const
{
    if (!account.covered.contains(demand.request))
        return std::nullopt;
    return costs_.expected(demand, account.unit);
}

Instant HeaderPacer::whenHolds(const Account& account, double amount) const
{
    const auto& ledger = account.ledger;
    if (ledger.allowance().value_or(amount) >= amount)
        return {};
    auto opens = account.forecast.whenHolds(amount, ledger);
    // After a reset, one request goes ahead alone to fetch a fresh count.
    if (const auto reset = ledger.resetAt(); reset && ledger.inFlight() == 0)
        opens = std::min(opens.value_or(never), *reset);
    if (opens && *opens - lastReply_ <= ceiling_)
        return *opens;
    return ledger.inFlight() > 0 ? never : Instant{};
}

void HeaderPacer::handleEdit(Instant /*now*/, const Policy& policy)
{
    ceiling_ = policy.hintCeiling;
}

void HeaderPacer::handleSend(Instant /*now*/, const Send& send)
{
    auto& flight = flights_[send.slot] = {demandOf(send)};
    answered_.try_emplace(flight.demand.request, false);
    for (std::size_t account = 0; account < accounts_.size(); ++account)
        book(flight, account);
}

void HeaderPacer::book(Flight& flight, std::size_t account)
{
    auto& booking = accounts_[account];
    const auto isThis = [account](const auto& booked) { return booked.first == account; };
    if (!booking.covered.contains(flight.demand.request) ||
        std::ranges::any_of(flight.booked, isThis))
        return;
    const double amount = costs_.reserved(flight.demand, booking.unit);
    flight.booked.emplace_back(account, amount);
    booking.ledger.handleSend(amount);
    booking.leastAmount =
        std::min(booking.leastAmount, costs_.expected(flight.demand, booking.unit));
}

void HeaderPacer::learnCover(const Demand& demand, const Reply& reply, Outcome outcome)
{
    const auto& signals = reply.signals;
    for (const auto& quota : signals.quotas) {
        if (quota.enforced && quota.remaining && accounts_.size() < mostAccounts &&
            std::ranges::find(accounts_, quota.name, &Account::name) == accounts_.end())
            accounts_.push_back({quota.name, quota.unit});
    }
    for (std::size_t index = 0; index < accounts_.size(); ++index) {
        auto& account = accounts_[index];
        if (!quotaNamed(signals, account.name)) {
            // A refusal may come before the later limits have been asked.
            if (outcome == Outcome::Success && !signals.quotas.empty())
                account.covered.erase(demand.request);
            continue;
        }
        if (account.covered.insert(demand.request).second) {
            for (auto& [slot, flight] : flights_)
                book(flight, index);
        }
    }
}

void HeaderPacer::handleReply(const Send& send, const Reply& reply, Decision& decision)
{
    const auto& demand = demandOf(send);
    lastReply_ = reply.ended;
    answered_[demand.request] = true;
    auto& flight = flights_.try_emplace(send.slot, Flight{demand}).first->second;
    costs_.handleReply(demand, reply.signals.costs);
    learnCover(demand, reply, decision.outcome);
    for (const auto& [index, amount] : flight.booked) {
        auto& account = accounts_[index];
        const auto* quota = quotaNamed(reply.signals, account.name);
        account.ledger.handleReply(reply, quota, amount);
        const auto taken =
            decision.outcome == Outcome::Throttled
                ? std::nullopt
                : std::optional(costs_.taken(demand, account.unit, reply.signals.costs));
        account.forecast.handleReply(reply, quota, taken, account.ledger);
    }
    flights_.erase(send.slot);
    // Each reply of a burst may find the quota spent, and their bands must not overlap.
    const auto from = std::max(reply.ended, shownUntil_);
    if (const auto opens = opensAt(); opens > from && opens != never) {
        logHold(log_, RunEvent::Hold::Cause::QuotaSpent, from, opens);
        shownUntil_ = opens;
    }
}

} // namespace ratescope
