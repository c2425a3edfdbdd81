#pragma once

#include "core/evidence/Observation.h"

namespace ratescope::learned {

/// By a response's hint, room comes back between these two times.
struct Reopening {
    Instant earliest;
    Instant latest;
};

/// What a response says of a limit.
struct Said {
    Admission admission = Admission::Accepted;
    /// What is left of it, if the response said.
    std::optional<double> left;
    std::optional<Reopening> reopens;
    /// For a refusal: the chance that another limit is to blame.
    double excuse = 0;

    bool refused() const { return admission == Admission::Refused; }
};

/// A refusal whose excuse is at least this good tells nothing of the limit in hand.
inline constexpr double goodExcuse = 0.5;

/// The chance that either of two limits is to blame.
inline double eitherOf(double one, double other)
{
    return 1 - (1 - one) * (1 - other);
}

/// One request, or a lump of old ones, as evidence about a limit that counts in one measure.
struct Mark {
    /// When it reached the limiter, give or take `slack`.
    Instant at;
    Duration slack{};
    double amount = 1;
    Said said;
    /// Others in flight when it left.
    std::uint32_t inFlight = 0;
    /// What was sent so shortly before and after it that the server may have swapped them.
    double closeBefore = 0;
    double closeAfter = 0;
};

} // namespace ratescope::learned
