#include "core/signals/Signals.h"

#include <tuple>

namespace ratescope {
namespace {

/// Lower is tighter. A count with no limit beside it is compared only with others of its unit.
auto tightness(const Quota& quota, std::optional<double> cost)
{
    enum class Known : std::uint8_t { Spent, Calls, Share, Count, NoCount, NotEnforced };
    const auto rank = [&](Known known, double left, std::string_view unit = {}) {
        return std::tuple(known, unit, left, -quota.reset.value_or(-1us));
    };
    if (!quota.enforced)
        return rank(Known::NotEnforced, 0);
    if (!quota.remaining)
        return rank(Known::NoCount, 0);
    if (quota.lacks(cost.value_or(1)))
        return rank(Known::Spent, -toSeconds(quota.timeToHold(cost.value_or(1)).value_or(-1us)));
    if (cost && *cost > 0)
        return rank(Known::Calls, std::floor(*quota.remaining / *cost));
    if (quota.limit && *quota.limit > 0)
        return rank(Known::Share, *quota.remaining / *quota.limit);
    return rank(Known::Count, *quota.remaining, quota.unit);
}

} // namespace

std::optional<Duration> Quota::timeToHold(double amount) const
{
    if (remaining && *remaining >= amount)
        return 0s;
    if (!refills || !reset || !limit || !remaining || amount >= *limit)
        return reset;
    return scaled(*reset, (amount - *remaining) / (*limit - *remaining));
}

std::optional<double> Signals::costIn(const Quota& quota, const Amounts& expected) const
{
    if (quota.unit.empty())
        return 1;
    const auto stated = amountIn(costs, quota.unit);
    return stated ? stated : amountIn(expected, quota.unit);
}

const Quota* Signals::scarcest(const Amounts& expected) const
{
    const auto found = std::ranges::min_element(
        quotas, {}, [&](const Quota& quota) { return tightness(quota, costIn(quota, expected)); });
    return found == quotas.end() || !found->enforced ? nullptr : &*found;
}

} // namespace ratescope
