#pragma once

#include "core/sim/Score.h"

namespace ratescope {

enum class Aim : std::uint8_t { Soonest, FewestRefusals, Deadline };
constexpr auto namesOf(Aim)
{
    return names("soonest", "fewest-refusals", "deadline");
}

/// Whatever the aim, losing no call comes first.
struct Goal {
    Aim aim = Aim::Soonest;
    /// For Aim::Deadline: the fewest refusals of all policies that are sure to finish by then.
    Duration deadline{};
};

/// A policy's score over several seeds, and over the limiters that the truth may be.
struct Trial {
    Policy policy;
    Score score;

    Duration finish() const { return fromSeconds(score[Measure::Finish].typical); }
};

/// Whether it is refused more often than is polite. `limits` are those that the job reaches.
bool hammers(const Trial& trial, const Limits& limits);
/// Puts the best for the goal first.
void rankTrials(std::vector<Trial>& trials, const Goal& goal, const Limits& limits);

} // namespace ratescope
