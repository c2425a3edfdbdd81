#include "core/probe/CostBudget.h"

#include "core/evidence/Range.h"

namespace ratescope {
namespace {

/// One refill must leave time to find the limit and to test it.
constexpr double shareOfTimeToWait = 0.6;
/// The user's own work needs the rest.
constexpr double shareOfSlowQuota = 0.5;

} // namespace

bool isWorthWaitingFor(Duration refill, const ProbeSettings& settings)
{
    return refill <= scaled(settings.maxTime, shareOfTimeToWait);
}

void CostBudget::handleAnswer(const Attempt& attempt, const Demand& demand, const Signals& signals)
{
    auto& tab = tabs_[demand.request];
    tab.quotas.add(attempt, signals);
    if (attempt.outcome == Outcome::Success) {
        auto costs = signals.costs;
        std::ranges::copy_if(demand.costs, std::back_inserter(costs), [&](const Amount& cost) {
            return !amountIn(signals.costs, cost.unit);
        });
        for (const auto& [unit, value] : costs) {
            auto& account = tab.stated[unit];
            account = {account.spent + value, std::max(account.dearest, value)};
        }
    }

    double calls = mostProbeRequests;
    for (const auto& [unit, account] : accounts()) {
        if (account.dearest > 0)
            calls = std::min(calls, (budgetFor(unit, account) - account.spent) / account.dearest);
    }
    for (const auto& track : tab.quotas.tracks()) {
        const auto& first = track.first();
        const auto spared = (1 - shareOfSlowQuota) * first.remaining.value_or(0) / track.cost();
        if (!isWorthWaitingFor(first.reset.value_or(0s), settings_) && !first.refills)
            calls = std::min(calls, track.room() - spared);
    }
    callsLeft_ = static_cast<std::uint32_t>(std::max(calls, 0.0));
}

std::map<std::string, CostBudget::Account> CostBudget::accounts() const
{
    std::map<std::string, Account> all;
    for (const auto& [request, tab] : tabs_) {
        auto own = tab.stated;
        for (const auto& track : tab.quotas.tracks()) {
            if (const auto& unit = track.first().unit; !unit.empty())
                own[unit] = {track.spent(), track.cost(),
                             std::max(own[unit].largestQuota, track.capacity())};
        }
        for (const auto& [unit, account] : own) {
            auto& sum = all[unit];
            sum = {sum.spent + account.spent, std::max(sum.dearest, account.dearest),
                   std::max(sum.largestQuota, account.largestQuota)};
        }
    }
    return all;
}

double CostBudget::budgetFor(const std::string& unit, const Account& account) const
{
    return amountIn(settings_.maxCosts, unit)
        .value_or(account.largestQuota > 0 ? costBudgetInCapacities * account.largestQuota
                                           : unbounded);
}

Amounts CostBudget::allowed() const
{
    Amounts amounts;
    for (const auto& [unit, account] : accounts()) {
        if (const double budget = budgetFor(unit, account); budget < unbounded)
            amounts.push_back({unit, budget});
    }
    return amounts;
}

Amounts CostBudget::spent() const
{
    Amounts amounts;
    for (const auto& [unit, account] : accounts())
        amounts.push_back({unit, account.spent});
    return amounts;
}

} // namespace ratescope
