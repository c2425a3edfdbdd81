#pragma once

#include "core/sim/Score.h"

namespace ratescope {

/// A live run of the first part of a job, to test its plan.
struct Confirmation {
    /// One client, with bounds that keep it within the budget. It has no calls if none fits.
    Profile profile;
    /// The limits that hold its calls back, and the others.
    Limits met;
    Limits unmet;
};

/// As much of the job as meets every limit that can be met within the profile's budgets of
/// requests, time and cost for a probe. It leaves half of any quota that renews too slowly for
/// that.
Confirmation confirmationOf(const Profile& job, std::uint64_t seed);

/// Its length once that has been `predicted`, its budget, and which limits it meets and which not.
std::string describeConfirmation(const Confirmation& confirmation, const Score* predicted);
/// Whether the live run bore the simulation out, and which limits it did not reach.
std::string confirmationVerdict(const Confirmation& confirmation, const Score& predicted,
                                const Score& measured);

} // namespace ratescope
