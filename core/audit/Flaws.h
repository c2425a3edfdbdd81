#pragma once

#include "core/audit/Waits.h"

namespace ratescope {

/// Those that do harm come first.
enum class FlawKind : std::uint8_t {
    RetriesPermanent,
    IgnoresHint,
    NoBackoff,
    RepeatsWrite,
    NeverGivesUp,
    NoJitter,
    NeverRetries
};
constexpr auto namesOf(FlawKind)
{
    return names("retries-permanent", "ignores-hint", "no-backoff", "repeats-write",
                 "never-gives-up", "no-jitter", "never-retries");
}

constexpr bool doesHarm(FlawKind kind)
{
    return kind < FlawKind::NoJitter;
}

/// A finding of an audit.
struct Flaw {
    FlawKind kind;
    std::string evidence;
};

/// "It retries errors that cannot pass"
std::string_view titleOf(FlawKind kind);
std::string_view remedyFor(FlawKind kind);

/// Only what the trials prove, in the order of FlawKind.
std::vector<Flaw> findFlaws(const Trials& trials, const Waits& waits);

} // namespace ratescope
