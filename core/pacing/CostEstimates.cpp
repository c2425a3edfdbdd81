#include "core/pacing/CostEstimates.h"

#include <cmath>

namespace ratescope {
namespace {

/// A server may invent a unit for each response.
constexpr std::size_t mostEstimates = 4096;

} // namespace

const CostEstimates::Excess* CostEstimates::excessOf(const Demand& demand,
                                                     const std::string& unit) const
{
    const auto found = unit.empty() ? excesses_.end() : excesses_.find({demand.request, unit});
    return found == excesses_.end() ? nullptr : &found->second;
}

bool CostEstimates::knows(const Demand& demand, const std::string& unit) const
{
    return unit.empty() || amountIn(demand.costs, unit) || excessOf(demand, unit);
}

double CostEstimates::expected(const Demand& demand, const std::string& unit) const
{
    const auto declared = amountIn(demand.costs, unit);
    const auto* excess = excessOf(demand, unit);
    if (!excess)
        return declared.value_or(1);
    return declared.value_or(0) + excess->peak +
           headroomShare * std::max(excess->peak - excess->mean, 0.0);
}

double CostEstimates::reserved(const Demand& demand, const std::string& unit) const
{
    const auto* excess = excessOf(demand, unit);
    return expected(demand, unit) + (excess ? excess->peak * fewCosts / excess->samples : 0);
}

double CostEstimates::taken(const Demand& demand, const std::string& unit,
                            const Amounts& stated) const
{
    const auto cost = unit.empty() ? std::nullopt : amountIn(stated, unit);
    return cost ? std::max(*cost, amountIn(demand.costs, unit).value_or(0))
                : expected(demand, unit);
}

void CostEstimates::handleReply(const Demand& demand, const Amounts& stated)
{
    for (const auto& [unit, value] : stated) {
        if (excesses_.size() >= mostEstimates && !excessOf(demand, unit))
            continue;
        auto& excess = excesses_[{demand.request, unit}];
        const double seen = std::max(value - amountIn(demand.costs, unit).value_or(0), 0.0);
        excess.peak = std::max(seen, std::lerp(excess.peak, seen, fallShare));
        excess.mean += (seen - excess.mean) / ++excess.samples;
    }
}

} // namespace ratescope
