#pragma once

#include "core/probe/diagnosis/Queueing.h"
#include "core/probe/fit/Fit.h"

namespace ratescope {

/// What had to be assumed for any limiter to fit, from the least to the most.
enum class Assumption : std::uint8_t {
    /// The server holds excess requests in a queue.
    Queue,
    /// The advertised remaining quota is true, and so are its reset times.
    TrueResets,
    /// Only the remaining quota is.
    TrueRemaining,
    Nothing,
    /// The server's clock is coarse, or it rounds its counts.
    Rounding,
    LockOut,
};

/// The plainest explanation of a trace by one limit.
struct Diagnosis {
    /// Empty if nothing fits, or nothing was refused.
    std::vector<Candidate> candidates;
    Assumption assumption = Assumption::Nothing;
    /// How long every request is refused after a refusal, in seconds.
    std::optional<Range> lockOut;
    /// Each refusal begins the lock-out anew.
    bool restarts = false;
    std::optional<Queueing> queueing;
    /// How closely a typical arrival is known, in seconds.
    double blur = 0;
    /// The part of the trace that the candidates explain.
    std::vector<Observation> explained;

    /// There must be a candidate.
    const Candidate& likeliest() const
    {
        return *std::ranges::max_element(candidates, {}, &Candidate::weight);
    }
    bool fitsUnspent() const { return std::ranges::any_of(candidates, &Candidate::fitsUnspent); }
    bool trustsRemaining() const
    {
        return assumption == Assumption::TrueResets || assumption == Assumption::TrueRemaining;
    }
};

/// A limit that stands ahead of another in a chain may have counted what that one refused.
std::vector<Observation> withExcusedInDoubt(Trace trace);

/// Refusals that another limit may have caused are to be excused.
Diagnosis diagnose(Trace trace, const FitEffort& effort = {});
/// The same, with no assumption tried.
Diagnosis diagnosePlainly(Trace trace, const FitEffort& effort = {});

} // namespace ratescope
