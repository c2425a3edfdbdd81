#include "core/retry/Backoff.h"

#include "core/base/Random.h"

namespace ratescope {
namespace {

constexpr double decorrelatedGrowth = 3;

Duration cappedMultiple(const Backoff& backoff, double multiple)
{
    // The multiple can overflow to infinity, and zero times that is not a number.
    return backoff.base == 0s ? 0s : std::min(backoff.cap, scaled(backoff.base, multiple));
}

} // namespace

Duration nominalWait(const Backoff& backoff, int retry)
{
    switch (backoff.growth) {
    case Growth::Constant: return cappedMultiple(backoff, 1);
    case Growth::Linear: return cappedMultiple(backoff, retry);
    case Growth::Exponential: break;
    }
    return cappedMultiple(backoff, std::pow(backoff.factor, retry - 1));
}

WaitBand waitBand(const Backoff& backoff, int retry)
{
    const auto nominal = nominalWait(backoff, retry);
    // The band is cut at the cap before the draw, so that waits do not pile up on it.
    const auto around = [&](Duration spread) {
        return WaitBand{std::max<Duration>(nominal - spread, 0s),
                        std::min(nominal + spread, backoff.cap)};
    };
    switch (backoff.jitter) {
    case Jitter::None: return {nominal, nominal};
    case Jitter::Fixed: return around(backoff.jitterTime);
    case Jitter::Proportional: return around(scaled(nominal, backoff.jitterShare));
    case Jitter::Full: return {0s, nominal};
    case Jitter::Equal: return {nominal / 2, nominal};
    case Jitter::Decorrelated: break;
    }
    return {cappedMultiple(backoff, 1),
            cappedMultiple(backoff, std::pow(decorrelatedGrowth, retry))};
}

Duration drawWait(const Backoff& backoff, int retry, Duration previous, Random& random)
{
    if (backoff.jitter == Jitter::Decorrelated) {
        const auto reach = scaled(std::max(previous, backoff.base), decorrelatedGrowth);
        return std::min(backoff.cap, random.between(backoff.base, reach));
    }
    const auto band = waitBand(backoff, retry);
    return random.between(band.low, band.high);
}

} // namespace ratescope
