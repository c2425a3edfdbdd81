#pragma once

#include "core/pacing/learned/Guess.h"
#include "core/pacing/learned/Ledger.h"

#include <span>

namespace ratescope::learned {

/// What might explain the refusals that are left to one limit.
struct Fit {
    /// A few dozen that together stand for all, each weighing `shape.mass × exp(score)`. Those of
    /// one measure stand together. Never empty.
    std::vector<Guess> guesses;
    /// The logarithm of their weight together.
    double evidence = 0;
    /// By mark: 1 for the refusals that it owns, in the light of all that came after them.
    std::vector<double> blame;
    /// Whether even the best guess has to suppose that the limit changed.
    bool strained = false;

    std::vector<Shape> shapes() const;
};

/// Finds shapes that fit, by replaying the marks through each and splitting the best cells.
class ShapeSearch {
public:
    /// Every ledger has as many marks.
    ShapeSearch(std::span<const Ledger> ledgers, Random& random)
        : ledgers_(ledgers), random_(random)
    {
    }

    /// `excuses` are by mark. `survivors` are of an earlier fit, whose cells are finer than a fresh
    /// search would reach. Fresh shapes are tried for about `work` replayed marks.
    Fit fit(std::span<const double> excuses, std::span<const Shape> survivors, std::int64_t work);
    /// Marks replayed so far.
    std::int64_t work() const { return work_; }

private:
    const Ledger* ledgerFor(const Shape& shape) const;
    std::vector<Shape> freshShapes(std::size_t count);
    void weigh(const Shape& shape);
    void refine(std::size_t splits);
    std::vector<Guess> keepFew();
    std::vector<double> blameOf(std::span<const Guess> guesses);

    std::span<const Ledger> ledgers_;
    Random& random_;
    std::int64_t work_ = 0;

    std::span<const double> excuses_;
    std::vector<Guess> guesses_;
    /// The logarithm of the weight of each, and its place.
    std::vector<std::pair<double, std::size_t>> order_;
    /// After each mark: of the guess in hand, and of the best so far.
    std::vector<double> scores_;
    std::vector<double> bestScores_;
    double topWeight_ = 0;
};

} // namespace ratescope::learned
