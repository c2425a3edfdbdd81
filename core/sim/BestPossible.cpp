#include "core/sim/BestPossible.h"

#include "core/algorithms/Description.h"
#include "core/profile/RowDemands.h"
#include "core/sim/IdealClient.h"

namespace ratescope {
namespace {

/// Its lock-out ends its window early, so a client that is never refused is not the quickest.
bool rewardsRefusals(const Limit& limit)
{
    const auto& rule = limit.rule;
    return descriptionOf(rule.algorithm).resetsAtOnce() &&
           rule.alignment == Alignment::FirstRequest &&
           limit.lockOut.value_or(forever) < rule.window;
}

} // namespace

std::optional<Duration> bestPossibleTime(const Profile& profile, const ApiSettings& api,
                                         std::uint64_t seed)
{
    if (profile.traffic.duration || !knowsDemands(profile) ||
        std::ranges::any_of(api.limits(), rewardsRefusals))
        return std::nullopt;
    IdealClient client(profile, api, seed);
    while (!client.finished()) {
        if (client.makeCall().sent == never)
            return std::nullopt;
    }
    return client.elapsed();
}

} // namespace ratescope
