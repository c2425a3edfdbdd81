#include "core/pacing/known/KeptLimit.h"

#include "core/pacing/known/KnownTuning.h"

namespace ratescope {
namespace {

constexpr Duration longestPaceWindow = 5min;

bool isNear(double advertised, double known)
{
    return std::abs(advertised - known) <= known_pacing::quotaTolerance * known;
}

} // namespace

bool isPace(const LimiterSpec& rule)
{
    return refillTime(rule) <= longestPaceWindow;
}

bool isAdvertised(const Limit& limit)
{
    return statesQuota(limit.hint) || limit.source == LimitSource::Advertised;
}

Duration penaltyOf(const Limit& limit)
{
    return limit.lockOut.value_or(limit.restarts ? refillTime(limit.rule) : 0s);
}

bool KeptLimit::matches(const Quota& quota) const
{
    const auto& rule = limit_.rule;
    return quota.enforced && quota.unit == limit_.unit && quota.limit &&
           isNear(*quota.limit, rule.capacity) &&
           (!quota.window || isNear(toSeconds(*quota.window), toSeconds(refillTime(rule))));
}

Instant KeptLimit::opensFor(double amount) const
{
    return std::max(tally_->opensFor(std::min<double>(amount / share_, limit_.rule.capacity)),
                    nextTurn_.value_or(longAgo));
}

std::optional<double> KeptLimit::pace() const
{
    const auto rate = sustainedRate(limit_.rule);
    return rate && isPace(limit_.rule) ? std::optional(rate->perSecond * share_) : std::nullopt;
}

KeptLimit::Ticket KeptLimit::book(Instant earliest, Instant latest, double amount)
{
    const Booking booking{++bookings_, earliest, latest, amount / share_};
    tally_->book(booking);
    if (nextTurn_) {
        // A timer that fires a little late must not lower the pace.
        const auto gap = scaled(limit_.rule.window, booking.amount / limit_.rule.capacity);
        nextTurn_ = std::max(*nextTurn_ + gap, earliest + gap / 2);
    }
    booked_ += booking.amount;
    return {booking, tally_->room() + booked_};
}

void KeptLimit::settle(Ticket ticket, Instant latest, double amount, const Quota* quota,
                       Instant now)
{
    auto& booking = ticket.booking;
    const auto resetAt = quota && quota->reset ? now + *quota->reset : never;
    booked_ += amount / share_ - booking.amount;
    booking.latest = latest;
    booking.amount = amount / share_;
    booking.settled = true;
    // After a refusal the server's word is not taken for more room.
    booking.resetAt = share_ < 1 ? never : resetAt;
    tally_->settle(booking);

    // Even if all that was sent since had overtaken it, this much should have been left.
    const double expected = ticket.level - booked_;
    if (quota && quota->remaining && expected - *quota->remaining >= 1)
        bookOtherUse(now, expected - *quota->remaining, resetAt);
}

void KeptLimit::bookOtherUse(Instant now, double amount, Instant resetAt)
{
    tally_->handleOtherUse({++bookings_, now, now, amount, true, resetAt});
    booked_ += amount;
}

void KeptLimit::handleSuccess()
{
    share_ = std::min(share_ + known_pacing::shareRegained, 1.0);
}

void KeptLimit::handleRefusal(Instant now)
{
    if (isPace(limit_.rule)) {
        share_ *= known_pacing::shareAfterRefusal;
        if (!limit_.statesAlgorithm)
            nextTurn_ = now;
    }
    bookOtherUse(now, 0, never);
}

} // namespace ratescope
