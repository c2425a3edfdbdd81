#pragma once

#include "core/probe/diagnosis/Leeway.h"

namespace ratescope {

inline constexpr std::uint32_t countless = std::numeric_limits<std::uint32_t>::max();

/// Requests sent one after another, until `count` have gone or one is refused.
struct ProbeStep {
    enum class Kind : std::uint8_t {
        Burst,
        /// A burst that keeps getting faster, for a limit of unknown size.
        Ramp,
        /// Keeps to its patience even when answers come sooner.
        Paced,
        /// One request, left out once an earlier poll has been accepted.
        Poll,
    };

    Kind kind = Kind::Burst;
    Instant at;
    std::uint32_t count = 1;
    /// Each request follows the last one's answer, or goes without it after this long.
    Duration patience{};
    /// The step also ends with the first request that is sent this long after its first.
    Duration length = forever;
    /// One of the first so many should be refused, so the rest wait for their answers. Far from the
    /// server, all that is on its way at a refusal is refused too.
    std::uint32_t enough = countless;
};

using ProbePlan = std::vector<ProbeStep>;

/// A hint longer than this is waited out, not tested.
inline constexpr Duration longHint = 15s;

/// What a plan has to work with.
struct Conditions {
    /// The earliest a plan can begin.
    Instant start;
    Instant deadline = never;
    std::uint32_t requestsLeft = 0;
    std::uint32_t refusalsLeft = 0;
    std::uint32_t requestsInOneSecond = 1;
    /// When the wait ends that the server last asked for, if it gives hints.
    std::optional<Instant> hintEnd;
    /// Of a typical success, and of a typical refusal.
    Duration latency{};
    Duration refusalLatency{};
    /// How far an arrival may be from its plan.
    Duration blur{};
    /// The share of requests whose fate at the limiter is not known.
    double unknownShare = 0;
    /// How long nothing is accepted after a refusal, which then ends the plan.
    Duration lockOut{};
    /// What the other limits allow.
    Leeway leeway;
};

/// A plan, and what it was made for.
struct Round {
    ProbePlan plan;
    Conditions conditions;
};

} // namespace ratescope
