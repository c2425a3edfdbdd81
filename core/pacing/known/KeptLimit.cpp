#include "core/pacing/known/KeptLimit.h"

namespace ratescope {
namespace {

/// A measured limit is kept to at the cautious end of its interval.
constexpr double quotaTolerance = 0.1;
constexpr Duration longestPaceWindow = 5min;
/// Three refusals bring a limit that was stated twice too high down to the truth.
constexpr double shareAfterRefusal = 0.8;
/// A hundred successes make up for one refusal.
constexpr double shareRegained = 0.002;

bool isNear(double advertised, double known)
{
    return std::abs(advertised - known) <= quotaTolerance * known;
}

} // namespace

bool isPace(const LimiterSpec& rule)
{
    return refillTime(rule) <= longestPaceWindow;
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
    return tally_->opensFor(std::min<double>(amount / share_, limit_.rule.capacity));
}

std::optional<double> KeptLimit::pace() const
{
    const auto rate = sustainedRate(limit_.rule);
    return rate && isPace(limit_.rule) ? std::optional(rate->perSecond * share_) : std::nullopt;
}

Duration KeptLimit::penalty() const
{
    return limit_.lockOut.value_or(limit_.restarts ? refillTime(limit_.rule) : 0s);
}

KeptLimit::Ticket KeptLimit::book(Instant earliest, Instant latest, double amount)
{
    const Booking booking{++bookings_, earliest, latest, amount / share_};
    tally_->book(booking);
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
    share_ = std::min(share_ + shareRegained, 1.0);
}

void KeptLimit::handleRefusal(Instant now)
{
    if (isPace(limit_.rule))
        share_ *= shareAfterRefusal;
    bookOtherUse(now, 0, never);
}

} // namespace ratescope
