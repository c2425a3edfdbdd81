#include "core/pacing/QuotaLedger.h"

namespace ratescope {

void QuotaLedger::handleReply(const Reply& reply)
{
    inFlight_ -= std::min(inFlight_, 1U);
    const auto& signals = reply.signals;
    if (!signals.quota.remaining) {
        // The request may have been counted all the same.
        for (auto& report : reports_)
            report.remaining -= reply.delivery == Delivery::Unsent ? 0 : 1;
        return;
    }
    const double remaining = std::floor(*signals.quota.remaining);
    const auto reset = signals.hint ? std::optional(signals.hint->wait + signals.hint->rounding)
                                    : signals.quota.reset;
    latestSent_ = std::max(latestSent_, reply.sent);
    while (!reports_.empty() && reports_.front().ended <= latestSent_)
        reports_.pop_front();
    while (!reports_.empty() && reports_.back().remaining >= remaining)
        reports_.pop_back();
    reports_.push_back({reply.ended, remaining, reset});
}

std::optional<double> QuotaLedger::allowance() const
{
    if (reports_.empty())
        return std::nullopt;
    return reports_.front().remaining - inFlight_;
}

std::optional<Duration> QuotaLedger::resetIn() const
{
    return reports_.empty() ? std::nullopt : reports_.front().reset;
}

std::optional<Instant> QuotaLedger::resetAt() const
{
    const auto reset = resetIn();
    return reset ? std::optional(reports_.front().ended + *reset) : std::nullopt;
}

} // namespace ratescope
