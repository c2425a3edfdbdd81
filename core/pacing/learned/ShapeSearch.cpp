#include "core/pacing/learned/ShapeSearch.h"

#include "core/base/Random.h"

#include <limits>

namespace ratescope::learned {
namespace {

constexpr std::size_t guessesKept = 96;
/// Making and sorting a guess takes as long as replaying so many marks.
constexpr std::size_t workPerShape = 30;
constexpr std::int64_t workPerListedShape = 4;
/// In each round, one cell is split for so many fresh shapes.
constexpr std::size_t shapesPerSplit = 48;
constexpr int refiningRounds = 4;
constexpr std::size_t lookedAtPerSplit = 12;
constexpr std::size_t mostSplits = 40;
constexpr std::ptrdiff_t splitsPerFamily = 5;
/// A guess this far behind the best, in natural logarithms, is given up; at the end, one this far.
constexpr double hopeless = 15;
constexpr double negligible = 9;
/// Guesses are kept by this power of their weight, so that unlikely kinds of limit stay in view.
constexpr double favourToUnlikely = 0.85;
/// So that a shape which cannot be to blame for a refusal does not bend itself to fit it.
constexpr double excuseInHindsight = 0.3;
constexpr std::size_t guessesBlamed = 8;
constexpr int roundsToSetBar = 4;

/// Keeps about `count` items. The heavy ones are sure to stay, and each light one that is drawn
/// takes on the mass of those that were not.
template <class Item, class Importance, class Mass>
void thinOut(std::vector<Item>& items, std::size_t count, Importance importanceOf, Mass massOf,
             Random& random)
{
    if (items.size() <= count)
        return;
    std::vector<double> importances;
    importances.reserve(items.size());
    std::ranges::transform(items, std::back_inserter(importances), importanceOf);
    // The bar for being sure to stay is what the lighter ones come to for each place left to them.
    auto bar = std::numeric_limits<double>::infinity();
    for (int round = 0; round < roundsToSetBar; ++round) {
        double rest = 0;
        auto places = static_cast<double>(count);
        for (const double importance : importances)
            importance < bar ? rest += importance : --places;
        bar = rest / std::max(places, 1.0);
    }

    std::vector<Item> kept;
    double drawn = random.unit();
    for (auto importance = importances.begin(); auto& item : items) {
        const double chance = std::min(*importance++ / bar, 1.0);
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

auto placeOf(const Shape& shape)
{
    return std::tuple(shape.measure, shape.spec.window, shape.family(), shape.spec.step,
                      shape.boundary);
}

} // namespace

std::vector<Shape> Fit::shapes() const
{
    std::vector<Shape> shapes;
    std::ranges::transform(guesses, std::back_inserter(shapes), &Guess::shape);
    return shapes;
}

Fit ShapeSearch::fit(std::span<const double> excuses, std::span<const Shape> survivors,
                     std::int64_t work)
{
    excuses_ = excuses;
    scores_.resize(excuses.size());
    bestScores_.clear();
    topWeight_ = std::numeric_limits<double>::lowest();
    guesses_.clear();
    order_.clear();
    const auto affordable = static_cast<std::size_t>(work) / (excuses.size() + workPerShape);
    const bool searches = affordable >= guessesKept;
    for (auto shape : survivors) {
        // Old and fresh cells cover the same ground, so the old ones give way by and by.
        shape.mass = std::max(shape.mass / (searches ? 2 : 1), 1e-12);
        weigh(shape);
    }
    if (searches || guesses_.empty()) {
        for (const auto& shape : freshShapes(std::max(affordable, guessesKept)))
            weigh(shape);
    }
    for (int round = 0; round < refiningRounds; ++round)
        refine(std::min(affordable / shapesPerSplit + 1, mostSplits));

    Fit fit{.guesses = keepFew()};
    const auto& best = *std::ranges::max_element(fit.guesses, {}, logWeight);
    double total = 0;
    for (const auto& guess : fit.guesses)
        total += std::exp(logWeight(guess) - logWeight(best));
    fit.evidence = logWeight(best) + std::log(total);
    fit.strained = best.isStrained();
    fit.blame = blameOf(fit.guesses);
    return fit;
}

std::vector<double> ShapeSearch::blameOf(std::span<const Guess> guesses)
{
    std::vector<std::pair<double, const Shape*>> order;
    for (const auto& guess : guesses)
        order.emplace_back(logWeight(guess), &guess.shape);
    std::ranges::stable_sort(order, std::greater(), [](const auto& entry) { return entry.first; });
    order.resize(std::min(order.size(), guessesBlamed));

    std::vector<double> blame(excuses_.size());
    double total = 0;
    for (const auto& [logarithm, shape] : order) {
        const auto& marks = ledgerFor(*shape)->marks;
        Guess guess(*shape);
        for (std::size_t index = 0; index < marks.size(); ++index) {
            guess.observe(marks[index], std::max(excuses_[index], excuseInHindsight));
            scores_[index] = marks[index].said.refused() ? guess.lastClaim() : 0;
        }
        work_ += std::ssize(marks);
        const double weight = std::exp(logarithm - order.front().first);
        total += weight;
        for (std::size_t index = 0; index < marks.size(); ++index)
            blame[index] += guess.threshold().surelyHolds(scores_[index]) ? 0 : weight;
    }
    // A refusal has one owner, or else two limits could each leave it to the other.
    for (std::size_t index = 0; index < blame.size(); ++index)
        blame[index] = blame[index] > goodExcuse * total && excuses_[index] < goodExcuse ? 1 : 0;
    return blame;
}

const Ledger* ShapeSearch::ledgerFor(const Shape& shape) const
{
    const auto found = std::ranges::find(ledgers_, shape.measure,
                                         [](const Ledger& ledger) { return ledger.clues.measure; });
    return found == ledgers_.end() ? nullptr : &*found;
}

std::vector<Shape> ShapeSearch::freshShapes(std::size_t count)
{
    std::vector<Shape> shapes;
    for (const auto& ledger : ledgers_)
        std::ranges::move(allShapes(ledger.clues, random_), std::back_inserter(shapes));
    work_ += workPerListedShape * std::ssize(shapes);
    thinOut(
        shapes, count, [](const Shape& shape) { return std::sqrt(shape.mass); },
        [](Shape& shape) -> double& { return shape.mass; }, random_);
    return shapes;
}

void ShapeSearch::weigh(const Shape& shape)
{
    const auto* ledger = ledgerFor(shape);
    if (!ledger)
        return;
    Guess guess(shape);
    work_ += workPerShape;
    for (std::size_t index = 0; index < ledger->marks.size(); ++index) {
        guess.observe(ledger->marks[index], excuses_[index]);
        ++work_;
        scores_[index] = guess.score;
        if (!bestScores_.empty() && guess.score < bestScores_[index] - hopeless)
            return;
    }
    if (bestScores_.empty() || guess.score > bestScores_.back())
        bestScores_ = scores_;
    const double weight = logWeight(guess);
    topWeight_ = std::max(topWeight_, weight);
    if (weight > topWeight_ - hopeless) {
        order_.emplace_back(weight, guesses_.size());
        guesses_.push_back(std::move(guess));
    }
}

/// Splits the best cells of each family, since a coarse cell can miss a truth inside it.
void ShapeSearch::refine(std::size_t splits)
{
    std::vector<Shape> parents;
    std::vector<Shape> parts;
    const auto looked = std::min(order_.size(), lookedAtPerSplit * splits);
    std::ranges::partial_sort(order_, order_.begin() + static_cast<std::ptrdiff_t>(looked),
                              std::greater());
    for (auto& [weight, index] : std::span(order_).first(looked)) {
        auto& shape = guesses_[index].shape;
        if (parents.size() == splits)
            break;
        if (!shape.canSplit() ||
            std::ranges::count(parents, shape.family(), &Shape::family) >= splitsPerFamily)
            continue;
        parents.push_back(shape);
        // The parent stays as one of its own parts, in case all the others miss.
        const auto children = splitShape(shape, random_);
        shape = children.front();
        weight = logWeight(guesses_[index]);
        parts.insert(parts.end(), children.begin() + 1, children.end());
    }
    for (const auto& part : parts)
        weigh(part);
}

std::vector<Guess> ShapeSearch::keepFew()
{
    const double top = std::ranges::max(order_).first;
    std::vector<Guess*> kept;
    for (const auto& [weight, index] : order_) {
        if (weight >= top - negligible)
            kept.push_back(&guesses_[index]);
    }
    std::ranges::stable_sort(kept, {}, [](const Guess* guess) { return placeOf(guess->shape); });
    // A round window is found afresh by every search.
    std::vector<Guess*> distinct;
    for (auto* guess : kept) {
        if (!distinct.empty() && placeOf(distinct.back()->shape) == placeOf(guess->shape))
            distinct.back()->shape.mass += guess->shape.mass;
        else
            distinct.push_back(guess);
    }
    thinOut(
        distinct, guessesKept,
        [&](const Guess* guess) { return std::exp(favourToUnlikely * (logWeight(*guess) - top)); },
        [](Guess* guess) -> double& { return guess->shape.mass; }, random_);
    std::vector<Guess> few;
    few.reserve(distinct.size());
    for (auto* guess : distinct)
        few.push_back(std::move(*guess));
    return few;
}

} // namespace ratescope::learned
