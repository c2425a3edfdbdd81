#include "core/pacing/QuotaForecast.h"

namespace ratescope {
namespace {

/// Of the replies. One more refusal than this share is borne.
constexpr double refusalsBorne = 0.01;
/// In the units of a count, which is rounded and read at a time that is not quite known.
constexpr double visibleRefill = 4;

} // namespace

void QuotaForecast::handleReply(const Reply& reply, const Quota* quota, std::optional<double> taken,
                                const QuotaLedger& ledger)
{
    ++replies_;
    if (quota) {
        limit_ = quota->limit.value_or(0);
        window_ = quota->window;
        countsCosts_ = !quota->unit.empty();
        if (const auto span = window_ ? window_ : quota->reset; span > 0s)
            supposedRate_ =
                (limit_ - (window_ ? 0 : quota->remaining.value_or(0))) / toSeconds(*span);
        refusals_ += !taken && quota->name == reply.signals.refusedBy ? 1 : 0;
    }
    while (!spendings_.empty() && spendings_.front().ended + window_.value_or(0s) <= reply.sent)
        spendings_.pop_front();
    if (taken) {
        spendings_.push_back({reply.sent, reply.ended, *taken});
        if (rest_)
            rest_->takenSince += *taken;
    }
    if (const auto count = ledger.count(); count && ledger.inFlight() == 0)
        compareWithLastRest(*count);
}

void QuotaForecast::compareWithLastRest(const QuotaLedger::Count& count)
{
    if (rest_ && count.ended > rest_->count.sent) {
        const double regained = count.remaining - (rest_->count.remaining - rest_->takenSince);
        // Counts are rounded down, so one unit proves nothing.
        refillRate_ =
            std::max(refillRate_, (regained - 1) / toSeconds(count.ended - rest_->count.sent));
        const double supposed = supposedRate_ * toSeconds(count.ended - rest_->count.ended);
        if (recovery_ == Recovery::Unknown && regained < 2) {
            // The rest stays the one to compare with until a refill would have shown.
            if (supposed < visibleRefill)
                return;
            recovery_ = Recovery::ByWindow;
        }
        // Over a longer time a window's end looks just the same.
        if (recovery_ == Recovery::Unknown && supposed < limit_ / 2)
            recovery_ = Recovery::Even;
    }
    rest_ = {count};
}

std::optional<Instant> QuotaForecast::whenHolds(double amount, const QuotaLedger& ledger) const
{
    const auto count = ledger.count();
    const auto allowance = ledger.allowance();
    if (!count || !allowance || refusals_ > 1 + refusalsBorne * replies_)
        return std::nullopt;
    // It comes to rest once, to show how it behaves.
    if (countsCosts_ && recovery_ == Recovery::Unknown && ledger.inFlight() > 0)
        return std::nullopt;
    if (const auto refilled = ledger.refilledFor(amount);
        refilled && recovery_ != Recovery::ByWindow)
        return refilled;
    double lacking = amount - *allowance;
    if (!countsCosts_ || lacking + count->remaining > limit_)
        return std::nullopt;
    if (recovery_ == Recovery::Even) {
        const double rate = window_ ? limit_ / toSeconds(*window_) : refillRate_;
        return count->ended + fromSeconds(lacking / rate);
    }
    if (recovery_ == Recovery::Unknown || !window_)
        return std::nullopt;
    // What the count surely still held is back one window after it was taken.
    for (const auto& [sent, ended, taken] : spendings_) {
        lacking -= sent + *window_ > count->ended ? taken : 0;
        if (lacking <= 0)
            return ended + *window_;
    }
    return std::nullopt;
}

} // namespace ratescope
