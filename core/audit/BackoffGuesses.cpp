#include "core/audit/BackoffGuesses.h"

namespace ratescope {
namespace {

/// Of a steady wait, as much as this may be the client's own delay.
constexpr double ownDelayShare = 0.3;

/// The number with the fewest digits that is at most `below` under `value`, or `above` over it.
double roundest(double value, double below, double above)
{
    constexpr double finestStep = 1e-3;
    for (int power = 4; power >= -3; --power) {
        for (const double step : {std::pow(10, power), std::pow(10, power) / 2}) {
            const double down = std::floor(value / step) * step;
            const double up = down + step;
            const bool downFits = down > 0 && value - down <= below;
            if (up - value <= above && (!downFits || up - value < value - down))
                return std::round(up / finestStep) / (1 / finestStep);
            if (downFits)
                return std::round(down / finestStep) / (1 / finestStep);
        }
    }
    return value;
}

Duration roundTime(double seconds, double below, double above)
{
    return fromSeconds(roundest(seconds, below, above));
}

/// How many times the base the wait before that retry is.
double multipleAt(Backoff shape, std::size_t index)
{
    shape.base = 1s;
    shape.cap = forever;
    return toSeconds(nominalWait(shape, static_cast<int>(index) + 1));
}

double middleOf(const Rung& rung, Scatter scatter)
{
    return toSeconds(scatter == Scatter::Jitter ? (rung.lowest() + rung.highest()) / 2
                                                : rung.lowest());
}

std::vector<Backoff> growthsFor(std::span<const Rung> rungs, Scatter scatter)
{
    std::vector<Backoff> shapes{{.growth = Growth::Constant},
                                {.factor = 2},
                                {.growth = Growth::Linear},
                                {.factor = 1.5},
                                {.factor = 2.5},
                                {.factor = 3}};
    // Some clients make their first retry at once, and its wait holds the most noise.
    for (std::size_t from = 0; from < 2 && from + 1 < rungs.size(); ++from) {
        const double growth = middleOf(rungs.back(), scatter) / middleOf(rungs[from], scatter);
        const double factor = std::pow(growth, 1 / static_cast<double>(rungs.size() - 1 - from));
        // Jitter and the client's own delay make doubling look like a factor near it.
        const bool passesForDoubling = scatter == Scatter::Jitter && std::abs(factor - 2) < 0.1;
        if (factor > 1 && factor < 100 && !passesForDoubling)
            shapes.push_back({.factor = roundest(factor, factor / 200, factor / 50)});
    }
    return shapes;
}

/// The rung's steady wait, less the client's own delay, over `multiple`.
Duration steadyTime(const Rung& rung, double multiple)
{
    const double wait = toSeconds(rung.lowest());
    const double delay = std::min(toSeconds(rung.noise), wait * ownDelayShare);
    return roundTime(wait / multiple, delay / multiple, 1e-3 / multiple);
}

/// Adds the shape with each kind of jitter. The `stalls` longest waits are put down to noise.
void addJittered(std::vector<Backoff>& guesses, Backoff shape, std::span<const Rung> rungs,
                 std::size_t stalls)
{
    std::vector<double> bases;
    for (std::size_t index = 0; index < rungs.size(); ++index) {
        const double multiple = multipleAt(shape, index);
        for (const auto wait : rungs[index].waits)
            bases.push_back(toSeconds(wait) / multiple);
    }
    if (bases.size() < stalls + 2)
        return;
    std::ranges::sort(bases);
    bases.resize(bases.size() - stalls);
    // Even draws stop short of each end of their band by about the gap between two of them.
    const double gap = (bases.back() - bases.front()) / static_cast<double>(bases.size() - 1);
    const double low = std::max(bases.front() - gap, 0.0);
    const double high = bases.back() + gap;
    const double doubt = gap + high / 50;

    shape.base = roundTime(high, doubt, doubt);
    for (const auto jitter : {Jitter::Full, Jitter::Equal}) {
        shape.jitter = jitter;
        guesses.push_back(shape);
    }
    shape.jitter = Jitter::Proportional;
    shape.base = roundTime((low + high) / 2, gap, gap);
    shape.jitterShare = std::ceil((high - low) / (high + low) * 100) / 100;
    guesses.push_back(shape);

    const auto last = rungs.size() - 1;
    const double middle = middleOf(rungs[last], Scatter::Jitter) / multipleAt(shape, last);
    shape.jitter = Jitter::Fixed;
    shape.jitterShare = Backoff().jitterShare;
    shape.base = roundTime(middle, middle / 100, middle / 100);
    Duration reach{};
    for (std::size_t index = 0; index < rungs.size(); ++index) {
        const auto nominal = scaled(shape.base, multipleAt(shape, index));
        const auto& waits = rungs[index].waits;
        reach = std::max({reach, nominal - waits.front(),
                          waits[waits.size() - 1 - std::min(stalls, waits.size() - 1)] - nominal});
    }
    shape.jitterTime = roundTime(toSeconds(reach), 0, toSeconds(reach) / 8);
    guesses.push_back(shape);
}

/// The longest wait of rungs that have all reached the cap.
Duration capOf(std::span<const Rung> capped, Scatter scatter)
{
    if (scatter != Scatter::Jitter)
        return steadyTime(std::ranges::min(capped, {}, &Rung::lowest), 1);
    const auto& top = *std::ranges::max_element(capped, {}, &Rung::highest);
    const double cap = toSeconds(top.highest());
    const auto draws = static_cast<double>(capped.size() * top.waits.size());
    return roundTime(cap, toSeconds(top.noise),
                     toSeconds(top.highest() - top.lowest()) * 2 / draws);
}

} // namespace

std::vector<Backoff> guessBackoffs(std::span<const Rung> rungs, Scatter scatter)
{
    std::vector<Backoff> guesses;
    for (auto free = rungs.size(); free > 0; --free) {
        const auto rising = rungs.first(free);
        const auto cap = free == rungs.size() ? forever : capOf(rungs.subspan(free), scatter);
        for (auto shape : growthsFor(rising, scatter)) {
            shape.cap = cap;
            if (scatter == Scatter::Jitter) {
                addJittered(guesses, shape, rising, 0);
                addJittered(guesses, shape, rising, 1);
            } else {
                shape.jitter = Jitter::None;
                shape.base = steadyTime(rising.back(), multipleAt(shape, free - 1));
                guesses.push_back(shape);
            }
        }
    }
    if (scatter == Scatter::Jitter) {
        // No decorrelated wait is under the base, and the least of many is just over it.
        const auto runs = static_cast<double>(rungs.front().waits.size());
        const double base =
            toSeconds(std::ranges::min(rungs, {}, &Rung::lowest).lowest()) * runs / (runs + 1);
        // Its waits pile up on the cap, and the longest of them may be a stall.
        const auto& last = rungs.back();
        const auto pile = steadyTime({{last.waits[last.waits.size() * 7 / 8]}, last.noise}, 1);
        for (const auto cap : {forever, capOf(rungs, scatter), pile})
            guesses.push_back({.base = roundTime(base, base / runs, base / runs),
                               .cap = cap,
                               .jitter = Jitter::Decorrelated});
    }
    std::erase_if(guesses, [](const Backoff& guess) { return guess.cap < guess.base; });
    return guesses;
}

} // namespace ratescope
