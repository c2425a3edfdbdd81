#include "core/engine/Spending.h"

namespace ratescope {

bool Spending::reserve(const Demand& demand, const Amounts& budget)
{
    for (const auto& [unit, most] : budget) {
        const auto& account = accounts_[unit];
        if (account.committed + amountIn(demand.costs, unit).value_or(0) +
                (inFlight_ + 1) * account.worstSurprise >
            most)
            return false;
    }
    ++inFlight_;
    for (const auto& [unit, declared] : demand.costs)
        accounts_[unit].committed += declared;
    return true;
}

void Spending::settle(const Demand& demand, const Amounts& stated)
{
    --inFlight_;
    for (const auto& [unit, cost] : stated) {
        auto& account = accounts_[unit];
        const double surprise = cost - amountIn(demand.costs, unit).value_or(0);
        account = {account.committed + surprise, std::max(account.worstSurprise, surprise)};
    }
}

void Spending::release(const Demand& demand)
{
    --inFlight_;
    for (const auto& [unit, declared] : demand.costs)
        accounts_[unit].committed -= declared;
}

} // namespace ratescope
