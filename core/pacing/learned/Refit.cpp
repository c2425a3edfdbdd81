#include "core/pacing/learned/Refit.h"

#include "core/base/Random.h"

#include <numeric>

namespace ratescope {
namespace {

constexpr std::size_t workOfFirstSearch = 3'000'000;
constexpr std::size_t workOfLaterSearch = 300'000;
constexpr std::size_t guessesKept = 64;
constexpr int refiningRounds = 4;
constexpr std::size_t splitsPerFamily = 3;
/// A guess this far behind the best, in natural logarithms, is given up.
constexpr double hopeless = 16;
constexpr double negligible = 9;

/// Keeps about `count` items. The heavy ones are sure to stay, and each light one that is drawn
/// takes on the mass of those that were not.
template <class Item, class Importance, class Mass>
void thinOut(std::vector<Item>& items, std::size_t count, Importance importanceOf, Mass massOf,
             Random& random)
{
    if (items.size() <= count)
        return;
    std::vector<double> sorted;
    std::ranges::transform(items, std::back_inserter(sorted), importanceOf);
    std::ranges::sort(sorted, std::greater());
    double rest = std::accumulate(sorted.begin(), sorted.end(), 0.0);
    std::size_t sure = 0;
    for (; sure + 1 < count && sorted[sure] * static_cast<double>(count - sure) > rest; ++sure)
        rest -= sorted[sure];
    const double bar = rest / static_cast<double>(count - sure);

    std::vector<Item> kept;
    double drawn = random.unit();
    for (auto& item : items) {
        const double chance = std::min(importanceOf(item) / bar, 1.0);
        drawn += chance;
        if (drawn < 1)
            continue;
        drawn -= 1;
        massOf(item) /= chance;
        kept.push_back(std::move(item));
    }
    items = std::move(kept);
}

double logWeight(const Guess& guess)
{
    return std::log(guess.shape.mass) + guess.score;
}

class GuessSearch {
public:
    explicit GuessSearch(const RefitInput& input)
        : input_(input), random_(input.seed), scores_(input.samples.size())
    {
    }

    RefitResult run()
    {
        auto fresh = allShapes(input_.clues, random_);
        const auto work = input_.survivors.empty() ? workOfFirstSearch : workOfLaterSearch;
        thinOut(
            fresh, std::max(work / (input_.samples.size() + 1), guessesKept),
            [](const Shape& shape) { return shape.mass; },
            [](Shape& shape) -> double& { return shape.mass; }, random_);
        // Old and fresh cells cover the same ground, so the old ones give way by and by.
        for (auto shape : input_.survivors) {
            shape.mass = std::max(shape.mass / 2, 1e-12);
            weigh(shape);
        }
        for (const auto& shape : fresh)
            weigh(shape);
        for (int round = 0; round < refiningRounds; ++round)
            refine();
        return {keepFew(), work_};
    }

private:
    void weigh(const Shape& shape)
    {
        const auto& samples = input_.samples;
        Guess guess(shape);
        // A meter that starts midway needs a while to catch up with the server's.
        const std::size_t warmUp = input_.truncated ? samples.size() / 3 : 0;
        if (input_.truncated && hasRate(shape.spec.algorithm)) {
            const auto debt = std::min(samples.front().usage, static_cast<double>(samples.size()));
            for (auto left = std::llround(debt); left > 0; --left)
                guess.charge({.at = samples.front().at});
        }
        for (std::size_t index = 0; index < samples.size(); ++index) {
            if (index < warmUp)
                guess.charge(samples[index]);
            else
                guess.observe(samples[index]);
            ++work_;
            scores_[index] = guess.score;
            if (!bestScores_.empty() && guess.score < bestScores_[index] - hopeless)
                return;
        }
        if (bestScores_.empty() || guess.score > bestScores_.back())
            bestScores_ = scores_;
        guesses_.push_back(std::move(guess));
    }

    /// Splits the best cells of each family, since a coarse cell can miss a truth inside it.
    void refine()
    {
        sortByWeight();
        std::vector<Shape> parents;
        std::erase_if(guesses_, [&](const Guess& guess) {
            const auto kin = std::ranges::count_if(
                parents, [&](const Shape& parent) { return parent.sameFamily(guess.shape); });
            if (!guess.shape.canSplit() || std::cmp_greater_equal(kin, splitsPerFamily) ||
                guess.score < bestScores_.back() - hopeless)
                return false;
            parents.push_back(guess.shape);
            return true;
        });
        for (auto parent : parents) {
            // The parent stays as one of its own parts, in case all the others miss.
            auto parts = splitShape(parent, random_);
            parts.front().spec = parent.spec;
            parts.front().boundary = parent.boundary;
            for (const auto& part : parts)
                weigh(part);
        }
    }

    void sortByWeight()
    {
        std::vector<std::pair<double, std::size_t>> order;
        order.reserve(guesses_.size());
        for (const auto& guess : guesses_)
            order.emplace_back(-logWeight(guess), order.size());
        std::ranges::sort(order);
        std::vector<Guess> sorted;
        sorted.reserve(order.size());
        for (const auto& entry : order)
            sorted.push_back(std::move(guesses_[entry.second]));
        guesses_ = std::move(sorted);
    }

    std::vector<Guess> keepFew()
    {
        sortByWeight();
        const double top = logWeight(guesses_.front());
        std::erase_if(guesses_,
                      [&](const Guess& guess) { return logWeight(guess) < top - negligible; });
        std::ranges::stable_sort(guesses_, {}, [](const Guess& guess) {
            return std::pair(guess.shape.spec.algorithm, guess.shape.spec.window);
        });
        // By less than their weight, so that unlikely kinds of limiter stay in view.
        thinOut(
            guesses_, guessesKept,
            [&](const Guess& guess) { return std::exp(0.7 * (logWeight(guess) - top)); },
            [](Guess& guess) -> double& { return guess.shape.mass; }, random_);
        return std::move(guesses_);
    }

    const RefitInput& input_;
    Random random_;
    std::int64_t work_ = 0;
    std::vector<Guess> guesses_;
    /// After each sample: of the guess in hand, and of the best so far.
    std::vector<double> scores_;
    std::vector<double> bestScores_;
};

} // namespace

RefitResult refit(const RefitInput& input)
{
    return GuessSearch(input).run();
}

} // namespace ratescope
