#pragma once

#include "core/pacing/learned/Guess.h"

namespace ratescope {

/// What sending one request at some moment would come to.
struct Forecast {
    double risk = 0;
    /// The share of the limit that goes unused while the request is held back.
    double waste = 0;
};

/// Weighted guesses at the limiter, kept up to date between fits.
class Belief {
public:
    Belief() = default;
    explicit Belief(std::vector<Guess> guesses);

    bool empty() const { return entries_.empty(); }
    std::vector<Shape> shapes() const;
    /// The share of the fitted guesses' weight that later samples have left standing.
    double support() const { return support_; }
    /// The rate that `share` of the weight puts the limit under.
    double rate(double share, Duration latency) const;
    bool allowsForConcurrency() const;
    /// Both by the likeliest guess, counting observed samples only.
    double capacity() const { return likeliest().threshold().lowest() + 1; }
    double usage(Instant at) const { return likeliest().meter().usage(at); }
    /// For a request that must leave `spare` more behind it. Those in flight count as accepted.
    Forecast forecast(Instant at, Duration slack, std::uint32_t inFlight, double spare) const;

    /// Counts a request that has not been observed yet.
    void expect(Instant at);
    /// Forgets those, after one of them has turned out refused.
    void dropExpected();
    /// Returns how likely the sample was thought to be.
    double observe(const Sample& sample);

private:
    struct Entry {
        Guess guess;
        /// The guess's meter, charged with the expected requests too.
        Meter ahead;
        double weight;
    };

    const Guess& likeliest() const;
    double normalise();

    std::vector<Entry> entries_;
    double support_ = 1;
};

} // namespace ratescope
