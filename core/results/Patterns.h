#pragma once

#include "core/results/Finding.h"
#include "core/results/Totals.h"

namespace ratescope {

/// Watches for the shapes that catch the eye on a run's charts: a stretch in which nothing
/// succeeds, and retries that come in waves.
class Patterns {
public:
    void add(const Attempt& attempt);
    void list(std::vector<Finding>& findings, const Totals& totals) const;

private:
    /// Attempts in a row that all had one outcome.
    struct Streak {
        Instant from;
        Instant to;
        std::uint64_t attempts = 0;

        Duration length() const { return to - from; }
    };

    /// Retries that were put off together, and by the same time.
    struct Wave {
        Instant began{-forever};
        Duration wait{};
        std::uint64_t calls = 0;
    };

    void watchStreaks(const Attempt& attempt);
    void watchWaves(const Attempt& attempt);

    Outcome streakOutcome_ = Outcome::Success;
    Streak streak_;
    Streak longestRefusal_;
    Streak longestOutage_;

    Wave wave_;
    Instant lastPutOff_{-forever};
    std::uint64_t waves_ = 0;
    std::uint64_t largestWave_ = 0;
};

} // namespace ratescope
