#include "core/pacing/learned/Belief.h"

namespace ratescope::learned {
namespace {

constexpr double tiny = 1e-9;

/// Values with their weights, which come to one.
using Weighted = std::vector<std::pair<double, double>>;

double quantileOf(Weighted values, double share)
{
    std::ranges::sort(values);
    for (const auto& [value, weight] : values) {
        if ((share -= weight) <= 0)
            return value;
    }
    return values.back().first;
}

} // namespace

Belief::Belief(std::vector<Guess> guesses)
{
    const double top = std::ranges::max_element(guesses, {}, &Guess::score)->score;
    for (auto& guess : guesses) {
        const double weight = guess.shape.mass * std::exp(guess.score - top);
        entries_.push_back({std::move(guess), weight});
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

std::vector<Shape> Belief::shapesAsPrior() const
{
    auto shapes = this->shapes();
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        shapes[index].mass = entries_[index].weight;
        // A limit that is raised looks as if its earlier refusals had been lock-outs.
        shapes[index].penalty = Penalty::None;
    }
    return shapes;
}

BelievedLimit Belief::gist(const std::function<double(const Measure&)>& perCall,
                           Duration latency) const
{
    // A wait costs a short job most, so the plans are made for a limit on the quick side.
    constexpr double hopeful = 0.25;
    BelievedLimit gist;
    Weighted gaps;
    Weighted capacities;
    for (const auto& [guess, weight] : entries_) {
        const double amount = std::max(perCall(guess.shape.measure), tiny);
        gaps.emplace_back(amount / std::max(guess.rate(latency), tiny), weight);
        capacities.emplace_back(std::max(guess.threshold().low() / amount, 1.0), weight);
        gist.lockedOut += guess.lockOuts() > 0 ? weight : 0;
        gist.lockedOutTwice += guess.lockOuts() > 1 ? weight : 0;
    }
    gist.gap = quantileOf(std::move(gaps), hopeful);
    gist.capacity = quantileOf(std::move(capacities), 0.5);
    return gist;
}

void Belief::keepOnly(std::size_t count)
{
    if (entries_.size() <= count)
        return;
    while (entries_.size() > count)
        entries_.erase(std::ranges::min_element(entries_, {}, &Entry::weight));
    normalise();
}

double Belief::normalise()
{
    constexpr double ruledOut = 1e-5;
    double total = 0;
    for (const auto& entry : entries_)
        total += entry.weight;
    for (auto& entry : entries_)
        entry.weight /= total;
    std::erase_if(entries_, [](const Entry& entry) { return entry.weight < ruledOut; });
    return total;
}

} // namespace ratescope::learned
