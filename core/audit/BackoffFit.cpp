#include "core/audit/BackoffFit.h"

#include "core/audit/BackoffGuesses.h"
#include "core/base/Random.h"

#include <limits>
#include <utility>

namespace ratescope {
namespace {

// Scores are natural logarithms of likelihood. A rarer or more elaborate back-off must explain the
// waits better by so much.
constexpr double priceOfCap = 4;
constexpr double priceOfOddFactor = 4;
constexpr double priceOfFreeSpread = 3;
constexpr double priceOfLinear = 0.5;
constexpr double priceOfFirstDelay = 2;
/// A wait outside its band costs this, and more the farther off it is. A stall can make any wait
/// too long, but nothing makes one too short.
constexpr double priceOfLateWait = 4;
constexpr double priceOfEarlyWait = 7;
constexpr double priceOfDistance = 4;

/// Of the waits before each retry, the share that a faithful back-off may leave unexplained.
constexpr double strayShare = 0.25;

double priceOf(const Backoff& backoff)
{
    const bool hasOddFactor = backoff.growth == Growth::Exponential && backoff.factor != 2;
    const bool hasFreeSpread =
        backoff.jitter == Jitter::Fixed || backoff.jitter == Jitter::Proportional;
    return (backoff.cap < forever ? priceOfCap : 0) + (hasOddFactor ? priceOfOddFactor : 0) +
           (hasFreeSpread ? priceOfFreeSpread : 0) +
           (backoff.growth == Growth::Linear ? priceOfLinear : 0);
}

/// Where a wait is seen, in seconds, if it was drawn from a band.
struct SeenBand {
    SeenBand(WaitBand band, Duration noise)
        : low(toSeconds(band.low - timerSlack)), high(toSeconds(band.high + noise))
    {
    }

    bool holds(double wait) const { return wait >= low && wait <= high; }

    double score(double wait) const
    {
        const double inside = -std::log(high - low);
        if (holds(wait))
            return inside;
        const double distance = std::max(low - wait, wait - high) / std::max(wait, high);
        return std::min(inside, -std::log(wait + high)) - priceOfDistance * distance -
               (wait < low ? priceOfEarlyWait : priceOfLateWait);
    }

    static constexpr Duration timerSlack = 2ms;
    double low;
    double high;
};

/// Each of these waits is drawn from a band that the one before it sets.
double scoreDecorrelated(const Backoff& backoff, const Waits& waits)
{
    // The first retry's band shows how far one wait can reach beyond the last.
    const double growth = toSeconds(waitBand({.base = 1s, .jitter = Jitter::Decorrelated}, 1).high);
    double score = 0;
    for (const auto& run : waits.runs) {
        for (std::size_t index = 0; index < std::min(run.size(), mostWaitsCompared); ++index) {
            const auto noise = waits.rungs[index].noise;
            const auto previous = index == 0 ? backoff.base : run[index - 1];
            const auto reach = scaled(std::max(previous, backoff.base), growth);
            const SeenBand atCap({backoff.cap, backoff.cap}, noise);
            const double wait = toSeconds(run[index]);
            if (reach > backoff.cap && atCap.holds(wait))
                score += atCap.score(wait) +
                         std::log(toSeconds(reach - backoff.cap) / toSeconds(reach - backoff.base));
            else
                score += SeenBand({backoff.base, reach}, noise).score(wait);
        }
    }
    return score;
}

double scoreOf(const Backoff& backoff, const Waits& waits)
{
    if (backoff.jitter == Jitter::Decorrelated)
        return scoreDecorrelated(backoff, waits);
    double score = 0;
    int retry = 0;
    for (const auto& rung : comparedRungs(waits)) {
        const SeenBand band(waitBand(backoff, ++retry), rung.noise);
        for (const auto wait : rung.waits)
            score += band.score(toSeconds(wait));
    }
    return score;
}

bool accountsFor(const Backoff& backoff, int retry, const Rung& rung)
{
    const auto band = waitBand(backoff, retry);
    const SeenBand seen(band, rung.noise);
    if (backoff.jitter == Jitter::None)
        return seen.holds(toSeconds(rung.lowest()));
    const auto count = static_cast<double>(rung.waits.size());
    const auto strays =
        std::ranges::count_if(rung.waits, [&](auto wait) { return !seen.holds(toSeconds(wait)); });
    if (static_cast<double>(strays) > strayShare * count)
        return false;
    if (backoff.jitter == Jitter::Decorrelated)
        return true;
    // Even draws leave a gap of this order at each end of their band, and between their median and
    // its middle.
    const auto width = band.high - band.low;
    const auto gapAtEnds = scaled(width, 6 / count);
    const auto gapAtMiddle = scaled(width, 1.5 / std::sqrt(count + 2));
    return rung.highest() - rung.lowest() >= width - 2 * gapAtEnds &&
           std::chrono::abs(rung.median() - (band.low + band.high) / 2) <= gapAtMiddle + rung.noise;
}

/// As they would be if the client had not been slower by `delay` to make its first retry.
Waits withoutFirstDelay(Waits waits, Duration delay)
{
    delay = std::min(delay, waits.rungs.front().lowest());
    for (auto& wait : waits.rungs.front().waits)
        wait -= delay;
    for (auto& run : waits.runs)
        run.front() -= delay;
    return waits;
}

/// A cap that only trims the jitter of the last wait is no evidence of one.
bool cutsWaits(Backoff backoff, std::size_t retries)
{
    constexpr double clearCut = 0.9;
    const auto cap = std::exchange(backoff.cap, forever);
    return cap < (backoff.jitter == Jitter::Decorrelated
                      ? forever
                      : scaled(nominalWait(backoff, static_cast<int>(retries)), clearCut));
}

/// Of many calls, before each of so many retries.
std::vector<Duration> medianWaits(const Backoff& backoff, std::size_t retries)
{
    constexpr std::ptrdiff_t calls = 2001;
    Random random(1);
    std::vector<Duration> waits(calls);
    std::vector<Duration> medians;
    for (int retry = 1; std::cmp_less_equal(retry, retries); ++retry) {
        const auto band = waitBand(backoff, retry);
        medians.push_back((band.low + band.high) / 2);
        if (backoff.jitter != Jitter::Decorrelated)
            continue;
        for (auto& wait : waits)
            wait = drawWait(backoff, retry, wait, random);
        std::ranges::nth_element(waits, waits.begin() + calls / 2);
        medians.back() = waits[calls / 2];
    }
    return medians;
}

} // namespace

BackoffFit fitBackoff(const Waits& waits)
{
    BackoffFit fit;
    double best = -std::numeric_limits<double>::infinity();
    const auto tryWithDelay = [&](Duration delay) {
        const auto tried = withoutFirstDelay(waits, delay);
        const auto rungs = comparedRungs(tried);
        for (const auto& guess : guessBackoffs(rungs, waits.scatter)) {
            const double score =
                scoreOf(guess, tried) - priceOf(guess) - (delay > 0s ? priceOfFirstDelay : 0);
            if (score <= best)
                continue;
            best = score;
            fit.backoff = guess;
            int retry = 0;
            fit.isFaithful = std::ranges::all_of(
                rungs, [&](const Rung& rung) { return accountsFor(guess, ++retry, rung); });
        }
    };
    tryWithDelay(0s);
    if (waits.scatter == Scatter::Jitter && waits.rungs.size() > 1)
        tryWithDelay(waits.rungs.front().noise * 2 / 3);

    const auto retries = comparedRungs(waits).size();
    // The back-off rests on the waits of all retries, so its medians are far surer than one rung's.
    if (fit.isFaithful && waits.scatter == Scatter::Jitter)
        fit.typical = medianWaits(fit.backoff, retries);
    for (const auto& rung : std::span(waits.rungs).subspan(fit.typical.size()))
        fit.typical.push_back(waits.scatter == Scatter::None ? rung.lowest() : rung.median());

    fit.sawCap = cutsWaits(fit.backoff, retries);
    if (!fit.sawCap) {
        const auto longest = std::ranges::max(waits.rungs, {}, &Rung::highest).highest();
        fit.backoff.cap =
            std::max<Duration>(Backoff().cap, std::chrono::ceil<std::chrono::minutes>(2 * longest));
    }
    return fit;
}

} // namespace ratescope
