#include "core/pacing/AdaptivePacer.h"

namespace ratescope {
namespace {

constexpr double keptAfterRefusal = 0.7;
constexpr double cubicScale = 0.4;
constexpr double slowestAdaptiveRate = 0.5;
constexpr Duration measuringSlice = 500ms;
constexpr double weightOfNewSlice = 0.8;

Instant startOfSlice(Instant now)
{
    return now - now.time_since_epoch() % measuringSlice;
}

} // namespace

double adaptiveRate(double peak, Duration since)
{
    const double fromPlateau =
        toSeconds(since) - std::cbrt(peak * (1 - keptAfterRefusal) / cubicScale);
    return peak + cubicScale * fromPlateau * fromPlateau * fromPlateau;
}

void AdaptivePacer::handleEdit(Instant now, const Policy& /*policy*/)
{
    if (countingSince_ != never)
        return;
    countingSince_ = startOfSlice(now);
    lastRefusal_ = now;
    bucket_ = SendBucket(0, now);
}

void AdaptivePacer::handleSend(Instant now, const Send& /*send*/)
{
    if (active_)
        bucket_.take(now);
}

void AdaptivePacer::handleReply(const Send& /*send*/, const Reply& reply, Decision& decision)
{
    const auto now = reply.ended;
    measure(now);
    if (decision.outcome == Outcome::Throttled) {
        peak_ = active_ ? std::min(measuredRate_, bucket_.rate()) : measuredRate_;
        lastRefusal_ = now;
        active_ = true;
    }
    const double rate = std::min(adaptiveRate(peak_, now - lastRefusal_), 2 * measuredRate_);
    bucket_.configure(now, std::max(rate, slowestAdaptiveRate), std::max(rate, 1.0));
    if (active_)
        pace_.show(now, bucket_.rate());
}

void AdaptivePacer::measure(Instant now)
{
    ++replies_;
    const auto slice = startOfSlice(now);
    if (slice <= countingSince_)
        return;
    const double rate = static_cast<double>(replies_) / toSeconds(slice - countingSince_);
    measuredRate_ = std::lerp(measuredRate_, rate, weightOfNewSlice);
    replies_ = 0;
    countingSince_ = slice;
}

} // namespace ratescope
