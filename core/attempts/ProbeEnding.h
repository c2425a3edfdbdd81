#pragma once

#include "core/base/Names.h"

#include <cstdint>

namespace ratescope {

/// Why a probe ended.
enum class ProbeEnding : std::uint8_t {
    Running,
    Settled,
    /// No further request would tell the surviving limiters apart.
    NothingToLearn,
    NothingFits,
    RequestBudget,
    /// It had spent its budget of a cost, or its share of a quota that comes back slowly.
    CostBudget,
    RefusalBudget,
    TimeBudget,
    /// The server asked for a wait that the time budget cannot hold.
    LongHint,
    Stopped,
    Unauthorised,
    Banned,
    /// The request itself is wrong: a 404, say, or a redirect.
    Rejected,
    Unreachable,
    Failing,
    Slowed,
    /// Nothing was sent: the attempts were those of a run.
    Explained,
};
constexpr auto namesOf(ProbeEnding)
{
    return names("running", "settled", "nothing-to-learn", "nothing-fits", "request-budget",
                 "cost-budget", "refusal-budget", "time-budget", "long-hint", "stopped",
                 "unauthorised", "banned", "rejected", "unreachable", "failing", "slowed",
                 "explained");
}

} // namespace ratescope
