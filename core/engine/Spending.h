#pragma once

#include "core/base/Amount.h"
#include "core/limits/Demand.h"

#include <map>

namespace ratescope {

/// What a run has spent of each cost, with what its attempts in flight are expected to.
class Spending {
public:
    /// Sets the attempt's costs aside, or returns false if they do not fit in the budget.
    bool reserve(const Demand& demand, const Amounts& budget);
    /// What the response states replaces what was expected.
    void settle(const Demand& demand, const Amounts& stated);
    /// The attempt cost nothing.
    void release(const Demand& demand);

private:
    struct Account {
        /// Settled, or declared by an attempt in flight.
        double committed = 0;
        /// The most that an attempt has cost beyond what it declared. Any other may do so too.
        double worstSurprise = 0;
    };

    std::map<std::string, Account, std::less<>> accounts_;
    std::uint32_t inFlight_ = 0;
};

} // namespace ratescope
