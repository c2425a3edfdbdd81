#pragma once

#include "core/audit/AuditTrial.h"

// The waits that a client chooses when it has no hint, compared between runs of one case.

namespace ratescope {

inline constexpr std::size_t fewestRunsCompared = 6;
inline constexpr std::size_t mostWaitsCompared = 16;
/// A chart of waits reaches at least this far, so that next to no wait looks it.
inline constexpr Duration shortestWaitAxis = 1s;

/// The waits before one retry, from each run that got so far.
struct Rung {
    /// In rising order, and never empty.
    std::vector<Duration> waits;
    /// How much the client's own work and a busy machine may add to most of them.
    Duration noise{};

    Duration lowest() const { return waits.front(); }
    Duration median() const
    {
        return (waits[(waits.size() - 1) / 2] + waits[waits.size() / 2]) / 2;
    }
    Duration highest() const { return waits.back(); }
};

enum class Scatter : std::uint8_t { None, Jitter, Unclear };

struct Waits {
    Case kind = Case::Unavailable;
    std::vector<std::vector<Duration>> runs;
    /// Empty if the client retries nothing without a hint.
    std::vector<Rung> rungs;
    Scatter scatter = Scatter::Unclear;
};

/// The case without a hint that has been repeated, or else the first that is retried, if any.
std::optional<Case> measuredCase(const Trials& trials);
Waits waitsOf(const Trials& trials);

/// The first rungs, which are those that repeats of the case are run for.
std::span<const Rung> comparedRungs(const Waits& waits);

} // namespace ratescope
