#pragma once

#include "core/pacing/learned/Meter.h"
#include "core/pacing/learned/Outlook.h"
#include "core/pacing/learned/Threshold.h"

namespace ratescope::learned {

/// Asks when a limit has room for one more request.
struct Question {
    /// When the last one left.
    Instant from;
    double amount = 1;
    /// Of those that have left but not yet been observed: their amount, and when the first left.
    double pending = 0;
    Instant pendingSince;
    std::uint32_t inFlight = 0;
    Duration slack{};
    Duration latency{};
};

/// One shape of limit, and what the requests so far say about its capacity.
class Guess {
public:
    explicit Guess(const Shape& shape);

    const Threshold& threshold() const { return threshold_; }
    /// What it would surely let through in a second, if each request takes `latency`.
    double rate(Duration latency) const;
    bool limitsConcurrency() const { return limitsConcurrency_; }
    /// How often it has locked the client out, if it can say what for.
    int lockOuts() const;
    /// It has had to suppose that the limit changed, or that a refusal had no cause.
    bool isStrained() const { return threshold_.contradictions() > 0 || strays_ > 0; }
    /// The chance that it has no room for this request.
    double chanceOfRefusal(const Mark& mark) const;
    /// The capacity from which on the latest refusal cannot have been this limit's.
    double lastClaim() const { return lastClaim_; }
    /// Returns false if a reply may bring the openings forward.
    bool addOpenings(const Question& question, double weight, Outlook& outlook) const;

    /// Marks come in the order sent. Returns the likelihood of this one.
    double observe(const Mark& mark, double excuse);

    Shape shape;
    /// The logarithm of the marks' likelihood.
    double score = 0;

private:
    double needAt(Instant at, const Mark& mark) const;
    Duration marginFor(const Question& question) const;
    double weighHint(const Mark& mark) const;
    double sawInFlight(const Mark& mark, double excuse);
    double sawSuccess(const Mark& mark);
    double sawRefusal(const Mark& mark, double excuse);
    double sawNoRoom(const Mark& mark, double beyond, double excuse);
    bool agreesWithHint(const Mark& mark) const;

    Meter meter_;
    Threshold threshold_;
    std::optional<LockOut> lockOut_;
    double lastClaim_ = 0;
    /// Refusals that only an early or late arrival explains.
    int mistimed_ = 0;
    /// Successes in a row with more in flight than it allows.
    int lucky_ = 0;
    int strays_ = 0;
    bool hasRate_;
    bool refillsSmoothly_;
    bool resetsAtOnce_;
    bool limitsConcurrency_;
};

} // namespace ratescope::learned
