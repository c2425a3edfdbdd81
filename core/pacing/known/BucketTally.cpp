#include "core/pacing/known/BucketTally.h"

#include "core/algorithms/LimiterModel.h"

#include <utility>

namespace ratescope {

BucketTally::BucketTally(const LimiterSpec& rule)
    : capacity_(rule.capacity), perSecond_(sustainedRate(rule).value_or(rule.rate).perSecond),
      step_(rule.step.value_or(0s)), perStep_(perSecond_ * toSeconds(step_)), room_(capacity_)
{
}

Duration BucketTally::timeToRefill(double amount) const
{
    return step_ == 0s ? fromSeconds(amount / perSecond_)
                       : scaled(step_, std::ceil(amount / perStep_ - amountError));
}

double BucketTally::owedSince(const Mark& mark, Instant now) const
{
    const auto time = std::max<Duration>(now - mark.booking.latest, 0s);
    return mark.taken - perSecond_ * toSeconds(step_ == 0s ? time : time - time % step_);
}

Instant BucketTally::opensFor(double amount) const
{
    auto opens = longAgo;
    for (const auto& [booking, taken] : marks_) {
        const double lacking = taken + amount - capacity_;
        if (lacking <= amountError)
            break;
        opens = std::max(opens, booking.latest + timeToRefill(lacking));
    }
    return opens;
}

void BucketTally::book(const Booking& booking)
{
    const auto now = booking.earliest;
    const auto isPast = [&](const Mark& mark) {
        return mark.booking.settled && mark.booking.latest <= now;
    };
    double mostOwed = 0;
    double mostOwedByPast = 0;
    for (const auto& mark : marks_) {
        mostOwed = std::max(mostOwed, owedSince(mark, now));
        if (isPast(mark))
            mostOwedByPast = std::max(mostOwedByPast, owedSince(mark, now));
    }
    // One that is repaid, or is more than a step behind another, can never decide.
    std::erase_if(marks_, [&](const Mark& mark) {
        const double owed = owedSince(mark, now);
        return isPast(mark) && (owed <= 0 || owed + perStep_ < mostOwedByPast);
    });
    marks_.push_back({booking, 0});
    for (auto& mark : marks_)
        mark.taken += booking.amount;
    room_ = capacity_ - mostOwed - booking.amount;
}

void BucketTally::settle(const Booking& booking)
{
    const auto own =
        std::ranges::find(marks_, booking.id, [](const Mark& mark) { return mark.booking.id; });
    const double more = booking.amount - std::exchange(own->booking, booking).amount;
    for (auto mark = marks_.begin(); mark <= own; ++mark)
        mark->taken += more;
}

} // namespace ratescope
