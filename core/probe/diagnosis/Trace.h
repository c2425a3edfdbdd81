#pragma once

#include "core/attempts/Attempt.h"
#include "core/evidence/Observation.h"

namespace ratescope {

/// A date and a whole number of seconds can each round a wait up by one.
inline constexpr Duration hintRounding = 2s;

Observation observationOf(const Attempt& attempt);

/// Whether these attempts end in enough 503s, close together, to be a limiter's refusals and not
/// chance errors. Returns the index of the first of them.
std::optional<std::size_t> endsInUnavailable(std::span<const Attempt> attempts);

/// The attempts that reached the server, as evidence, in the order sent. Where nothing was plainly
/// throttled, 503s count as refusals once they come close together.
std::vector<Observation> traceOf(std::span<const Attempt> attempts);

/// Refusals skip the work, so where that is slow and uneven they tell best how long a request can
/// take to reach the limiter. Elsewhere it is `forever`, and each request's own latency tells.
Duration longestTravelIn(Trace trace);

/// A run of refusals, by index into a trace.
struct Streak {
    std::size_t first = 0;
    std::size_t last = 0;
    /// The first request that surely arrived after the first refusal, and was accepted.
    std::optional<std::size_t> recovery;

    Duration length(Trace trace) const { return trace[last].sent - trace[first].sent; }
};

std::vector<Streak> streaksOf(Trace trace);

bool endsInRefusal(Trace trace);

Duration longestStreak(Trace trace);
/// From a first refusal to the next acceptance, at worst.
Duration longestWait(Trace trace);

/// From a streak's first or last refusal to the next acceptance, at best. No lock-out can be
/// longer.
Duration quickestRecovery(Trace trace, std::size_t Streak::*from = &Streak::first);

} // namespace ratescope
