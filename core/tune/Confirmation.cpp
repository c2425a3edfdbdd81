#include "core/tune/Confirmation.h"

#include "core/base/Text.h"
#include "core/sim/IdealClient.h"
#include "core/tune/PlanWording.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// A run goes on for this long after it has met a limit, to show that the room comes back.
constexpr Duration timeAtLimit = 10s;
/// The rest of a budget is for retries, and for a client that is slower than the ideal one.
constexpr double budgetPlanned = 0.9;
constexpr double slowQuotaSpared = 0.5;

/// What a confirmation may still spend.
class Allowance {
public:
    Allowance(const Profile& job, const Limits& limits) : time_(job.probe.maxTime)
    {
        purses_.push_back({Limit(), budgetPlanned * job.probe.maxRequests});
        for (const auto& [unit, amount] : job.probe.maxCosts)
            purses_.push_back({{.unit = unit}, budgetPlanned * amount});
        for (const auto& limit : limits) {
            if (refillTime(limit.rule) > time_)
                purses_.push_back({limit, (1 - slowQuotaSpared) * limit.rule.capacity});
        }
        if (const auto& policy = job.policy; policy.pacing == Pacing::Fixed)
            purses_.push_back({Limit(), policy.paceBurst + budgetPlanned * toSeconds(time_) *
                                                               policy.paceRate.perSecond});
    }

    /// False if that is more than there is.
    bool spend(const Demand& demand, Duration elapsed)
    {
        bool fits = elapsed <= scaled(time_, budgetPlanned);
        for (auto& [counted, left] : purses_) {
            left -= counted.covers(demand) ? counted.amountFor(demand) : 0;
            fits = fits && left >= 0;
        }
        return fits;
    }

private:
    struct Purse {
        /// Only its unit and the requests that it covers matter.
        Limit counted;
        double left = 0;
    };

    Duration time_;
    std::vector<Purse> purses_;
};

std::string whatIsNotReached(const Confirmation& confirmation, std::string_view verb)
{
    return confirmation.unmet.empty() ? ""
                                      : fmt::format(" It {} not reach {}.", verb,
                                                    listedLimits(confirmation.unmet, " or "));
}

} // namespace

Confirmation confirmationOf(const Profile& job, std::uint64_t seed)
{
    Confirmation confirmation{job};
    auto& brief = confirmation.profile;
    brief.simulation.clients = 1;
    const auto api = simulatedApi(brief);
    const auto limits = api.limits();

    IdealClient client(brief, api, seed);
    Allowance allowance(brief, limits);
    std::vector<bool> isMet(limits.size());
    Instant until{timeAtLimit};
    std::uint32_t calls = 0;
    for (std::uint32_t made = 1; !client.finished(); ++made) {
        const auto call = client.makeCall();
        if (call.sent == never || !allowance.spend(*call.demand, client.elapsed()))
            break;
        if (call.heldBy && !isMet[*call.heldBy]) {
            isMet[*call.heldBy] = true;
            until = call.sent + timeAtLimit;
        }
        if (call.sent <= until)
            calls = made;
    }
    for (std::size_t place = 0; place < limits.size(); ++place)
        (isMet[place] ? confirmation.met : confirmation.unmet).push_back(limits[place]);

    brief.traffic.calls = calls;
    if (!brief.traffic.rows.empty())
        brief.traffic.firstRows = calls;
    auto& policy = brief.policy;
    policy.runTime = std::min(policy.runTime.value_or(forever), job.probe.maxTime);
    policy.runAttempts =
        std::min(policy.runAttempts.value_or(mostProbeRequests), job.probe.maxRequests);
    for (const auto& budget : job.probe.maxCosts) {
        const auto own = std::ranges::find(policy.runCosts, budget.unit, &Amount::unit);
        if (own == policy.runCosts.end())
            policy.runCosts.push_back(budget);
        else
            own->value = std::min(own->value, budget.value);
    }
    return confirmation;
}

std::string describeConfirmation(const Confirmation& confirmation, const Score* predicted)
{
    if (confirmation.profile.traffic.calls == 0)
        return "Not even its first call fits in the budget and the quotas.";
    const auto& budget = confirmation.profile.probe;
    const auto& met = confirmation.met;
    const auto length =
        predicted
            ? fmt::format("takes about {},",
                          describeValue(Measure::Finish, (*predicted)[Measure::Finish].typical))
            : "stays";
    return fmt::format("It {} within a budget of {} and {}{}.{}", length,
                       counted(budget.maxRequests, "request"), describeJobTime(budget.maxTime),
                       met.empty() ? "" : ", and meets " + listedLimits(met, " and "),
                       whatIsNotReached(confirmation, "does"));
}

std::string confirmationVerdict(const Confirmation& confirmation, const Score& predicted,
                                const Score& measured)
{
    struct Leeway {
        Measure measure;
        double share;
        double amount;
    };
    // What chance does to a short run.
    constexpr std::array<Leeway, 3> leeways{
        {{Measure::Finish, 0.05, 0.2}, {Measure::Refusals, 0.1, 2}, {Measure::Lost, 0.1, 0}}};
    std::vector<std::string> misses;
    for (const auto& [measure, share, amount] : leeways) {
        const double value = measured[measure].mean;
        if (value > (1 + share) * predicted[measure].high + amount ||
            value < (1 - share) * predicted[measure].low - amount)
            misses.push_back(fmt::format("{} {}, not {}", lowered(titleOf(measure)),
                                         describeValue(measure, value),
                                         describeValue(measure, predicted[measure].typical)));
    }
    return (misses.empty() ? "The live run went as predicted."
                           : fmt::format("The live run differs from the prediction: {}.",
                                         fmt::join(misses, "; "))) +
           whatIsNotReached(confirmation, "did");
}

} // namespace ratescope
