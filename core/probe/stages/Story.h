#pragma once

#include "core/algorithms/LimiterSpec.h"
#include "core/evidence/Range.h"
#include "core/probe/QuotaLog.h"

namespace ratescope {

/// How far an advertised reset may be before and after the true one.
struct ResetError {
    Duration early{};
    Duration late{};
};

/// One account of some readings: a limiter, and all else that is needed to replay them against it.
/// Where the capacity is given, trying such accounts one by one is simpler than the probe's search,
/// and it also works for costs.
struct Story {
    LimiterSpec rule;
    /// What one call may cost.
    Range cost = Range::exactly(1);
    /// What had been spent before the first reading.
    double earlier = 0;
    /// How much of a window had passed by then, if one was under way.
    double phase = 0;
    /// Unset to pay no heed to resets.
    std::optional<ResetError> resetError;
    /// As shares of the window: how far the true window and phase may be from these, their
    /// neighbours on a grid.
    double coarseness = 0;
    double phaseError = 0;
};

/// A story that no reading contradicts.
struct Survivor {
    Story story;
    double meanCost = 0;
    /// When it expects a good part of its room back, if nothing more is sent.
    Instant nextRise;
};

/// The readings are not empty.
std::optional<Survivor> replay(const Story& story, std::span<const QuotaReading> readings);

} // namespace ratescope
