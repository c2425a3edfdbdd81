#include "core/pacing/QuotaLedger.h"

namespace ratescope {

void QuotaLedger::handleSend(double amount)
{
    ++inFlight_;
    amountInFlight_ += amount;
    if (promise_ && (promise_->left -= amount) < 0)
        promise_.reset();
}

void QuotaLedger::handleReply(const Reply& reply, const Quota* quota, double amount)
{
    inFlight_ -= std::min(inFlight_, 1U);
    amountInFlight_ = inFlight_ > 0 ? std::max(amountInFlight_ - amount, 0.0) : 0;
    if (!quota || !quota->remaining) {
        // The request may have been counted all the same.
        for (auto& report : reports_)
            report.remaining -= reply.delivery == Delivery::Unsent ? 0 : amount;
        return;
    }
    const double remaining = std::floor(*quota->remaining);
    const auto& [hint, quotas, refusedBy] =
        std::tie(reply.signals.hint, reply.signals.quotas, reply.signals.refusedBy);
    const bool isHinted = hint && (quotas.size() == 1 || quota->name == refusedBy);
    const auto reset = isHinted ? std::optional(hint->wait + hint->rounding) : quota->reset;
    latestSent_ = std::max(latestSent_, reply.sent);
    while (!reports_.empty() && reports_.front().ended <= latestSent_)
        reports_.pop_front();
    while (!reports_.empty() && reports_.back().remaining >= remaining)
        reports_.pop_back();
    reports_.push_back({{reply.sent, reply.ended, remaining},
                        {},
                        quota->refills ? std::optional(*quota) : std::nullopt});
    if (promise_ && promise_->reset <= reply.sent)
        promise_.reset();
    if (!reset)
        return;
    const auto resetAt = reports_.back().reset.emplace(reply.ended + *reset);
    if (remaining >= amountInFlight_ && (!promise_ || resetAt < promise_->reset))
        promise_ = {resetAt, remaining - amountInFlight_};
}

std::optional<QuotaLedger::Count> QuotaLedger::count() const
{
    return reports_.empty() ? std::nullopt : std::optional<Count>(reports_.front());
}

std::optional<double> QuotaLedger::allowance() const
{
    if (reports_.empty())
        return std::nullopt;
    return reports_.front().remaining - amountInFlight_;
}

std::optional<Instant> QuotaLedger::refilledFor(double amount) const
{
    if (reports_.empty())
        return std::nullopt;
    const auto& report = reports_.front();
    const auto& bucket = report.bucket;
    if (!bucket || !bucket->limit || !bucket->remaining)
        return std::nullopt;
    // Requests whose replies gave no count have taken from it too.
    const double needed =
        amount + amountInFlight_ + std::floor(*bucket->remaining) - report.remaining;
    const auto wait = needed <= *bucket->limit ? bucket->timeToHold(needed) : std::nullopt;
    return wait ? std::optional(report.ended + *wait) : std::nullopt;
}

std::optional<Instant> QuotaLedger::resetAt() const
{
    const auto reported = reports_.empty() ? std::nullopt : reports_.front().reset;
    if (!promise_)
        return reported;
    return std::min(promise_->reset, reported.value_or(never));
}

} // namespace ratescope
