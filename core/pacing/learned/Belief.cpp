#include "core/pacing/learned/Belief.h"

namespace ratescope {

Belief::Belief(std::vector<Guess> guesses)
{
    const double top = std::ranges::max_element(guesses, {}, &Guess::score)->score;
    for (auto& guess : guesses) {
        const double weight = guess.shape.mass * std::exp(guess.score - top);
        auto ahead = guess.meter();
        entries_.push_back({std::move(guess), std::move(ahead), weight});
    }
    normalise();
}

std::vector<Shape> Belief::shapes() const
{
    std::vector<Shape> shapes;
    shapes.reserve(entries_.size());
    for (const auto& entry : entries_)
        shapes.push_back(entry.guess.shape);
    return shapes;
}

double Belief::rate(double share, Duration latency) const
{
    std::vector<std::pair<double, double>> rates;
    rates.reserve(entries_.size());
    for (const auto& entry : entries_)
        rates.emplace_back(entry.guess.rate(latency), entry.weight);
    std::ranges::sort(rates);
    for (const auto& [rate, weight] : rates) {
        share -= weight;
        if (share <= 0)
            return rate;
    }
    return rates.back().first;
}

bool Belief::allowsForConcurrency() const
{
    return std::ranges::any_of(entries_,
                               [](const Entry& entry) { return entry.guess.limitsConcurrency(); });
}

const Guess& Belief::likeliest() const
{
    return std::ranges::max_element(entries_, {}, &Entry::weight)->guess;
}

Forecast Belief::forecast(Instant at, Duration slack, std::uint32_t inFlight, double spare) const
{
    Forecast forecast;
    for (const auto& [guess, ahead, weight] : entries_) {
        const double usage =
            spare + (guess.limitsConcurrency() ? inFlight : ahead.usage(at - guess.margin(slack)));
        const double chance = guess.threshold().chanceOfRoom(usage);
        forecast.risk += weight * (1 - chance);
        if (chance > 0)
            forecast.waste += weight * chance * guess.threshold().unusedShare(usage);
    }
    return forecast;
}

void Belief::expect(Instant at)
{
    for (auto& entry : entries_)
        entry.ahead.charge(at);
}

void Belief::dropExpected()
{
    for (auto& entry : entries_)
        entry.ahead = entry.guess.meter();
}

double Belief::observe(const Sample& sample)
{
    for (auto& entry : entries_)
        entry.weight *= entry.guess.observe(sample);
    const double likelihood = normalise();
    support_ *= likelihood;
    return likelihood;
}

double Belief::normalise()
{
    constexpr double ruledOut = 1e-6;
    double total = 0;
    for (const auto& entry : entries_)
        total += entry.weight;
    for (auto& entry : entries_)
        entry.weight /= total;
    std::erase_if(entries_, [](const Entry& entry) { return entry.weight < ruledOut; });
    return total;
}

} // namespace ratescope
