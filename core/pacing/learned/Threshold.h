#pragma once

#include <algorithm>

namespace ratescope::learned {

/// A limiter's capacity, known only as a range in which every doubling is equally likely.
///
/// A request's need is what was in use when it came, plus its own amount. Each success raises the
/// lower end to its need, and each refusal brings the upper end down. One that contradicts the
/// range moves it, and makes it widen a little with every later request, which is how a changed or
/// shared limit is followed.
class Threshold {
public:
    double low() const { return low_; }
    double high() const { return high_; }
    /// The capacity is under this with that chance.
    double quantile(double chance) const;
    double chanceOfRoom(double need) const;
    bool surelyHolds(double need) const { return need <= low_ + sameNeed; }
    bool cannotHold(double need) const { return need > high_ - sameNeed; }
    int contradictions() const { return contradictions_; }

    /// Comes first, for each request that the limit counts.
    void handleRequest(double amount);
    // These return the likelihood of what was seen.
    double sawRoom(double need);
    /// `excuse` is the chance that another limit refused. If a later success shows that this one
    /// did not, that is all it costs.
    double sawNoRoom(double need, double excuse);
    /// Earlier successes with this need were luck.
    void doubt(double need)
    {
        low_ = std::min(low_, need - amount_);
        high_ = std::min(high_, need);
    }

private:
    static constexpr double sameNeed = 1e-6;

    double width() const;
    double chanceOfChange(double distance) const;
    double contradictedBy(double distance);

    double low_ = 0;
    double high_ = 0;
    /// Of the request in hand. Distances count in such requests.
    double amount_ = 1;
    /// The chance that others are to blame for all the refusals that the upper end rests on.
    double excuse_ = 1;
    double drift_ = 0;
    int sinceContradiction_ = 0;
    int contradictions_ = 0;
};

} // namespace ratescope::learned
