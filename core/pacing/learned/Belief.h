#pragma once

#include "core/pacing/learned/BelievedLimit.h"
#include "core/pacing/learned/Guess.h"

#include <functional>

namespace ratescope::learned {

/// Weighted guesses at one limit, kept up to date between fits.
class Belief {
public:
    explicit Belief(std::vector<Guess> guesses);

    std::vector<Shape> shapes() const;
    /// With their weights as masses, for when the evidence behind those is forgotten.
    std::vector<Shape> shapesAsPrior() const;
    /// The share of the fitted guesses' weight that later requests have left standing.
    double support() const { return support_; }
    /// `perCall` gives the mean amount of a call in a measure.
    BelievedLimit gist(const std::function<double(const Measure&)>& perCall,
                       Duration latency) const;

    // `of` gives the mark or the question in a guess's measure.
    template <class MarkOf>
    double chanceOfRefusal(MarkOf of) const
    {
        double chance = 0;
        visit(*this, of, [&](const Entry& entry, const Mark& mark) {
            chance += entry.weight * entry.guess.chanceOfRefusal(mark);
        });
        return chance;
    }

    /// Returns false if a reply may bring the openings forward.
    template <class QuestionOf>
    bool addOpenings(QuestionOf of, Outlook& outlook) const
    {
        bool settled = true;
        visit(*this, of, [&](const Entry& entry, const Question& question) {
            settled &= entry.guess.addOpenings(question, entry.weight, outlook);
        });
        return settled;
    }

    /// Returns how likely the request's fate was thought to be.
    template <class MarkOf>
    double observe(MarkOf of, double excuse)
    {
        bool moved = false;
        visit(*this, of, [&](Entry& entry, const Mark& mark) {
            const double likelihood = entry.guess.observe(mark, excuse);
            entry.weight *= likelihood;
            moved |= likelihood != 1;
        });
        const double likelihood = moved ? normalise() : 1;
        support_ *= likelihood;
        return likelihood;
    }

    /// Drops all but the heaviest guesses.
    void keepOnly(std::size_t count);

private:
    struct Entry {
        Guess guess;
        double weight;
    };

    template <class Self, class Of, class Visitor>
    static void visit(Self& self, Of of, Visitor visitor)
    {
        for (auto entry = self.entries_.begin(); entry != self.entries_.end();) {
            const auto measure = entry->guess.shape.measure;
            const auto input = of(measure);
            for (; entry != self.entries_.end() && entry->guess.shape.measure == measure; ++entry)
                visitor(*entry, input);
        }
    }

    double normalise();

    /// Those of one measure stand together.
    std::vector<Entry> entries_;
    double support_ = 1;
};

} // namespace ratescope::learned
