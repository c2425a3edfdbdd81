#include "core/tune/Candidates.h"

#include "core/base/Units.h"
#include "core/limits/Throughput.h"
#include "core/profile/Job.h"
#include "core/retry/Presets.h"
#include "core/settings/Setting.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Fitting a limiter for each of more clients than this would take most of the search's time.
constexpr std::uint32_t mostLearningClients = 8;

/// A policy is meant to be read and typed, so its numbers stay short.
double roundedTo(int digits, double value)
{
    const double scale = std::pow(10, digits - 1 - std::floor(std::log10(value)));
    return std::round(value * scale) / scale;
}

Duration roundWait(double seconds)
{
    return fromSeconds(roundedTo(2, std::clamp(seconds, 0.01, 86'400.0)));
}

Rate roundRate(double perSecond)
{
    return {roundedTo(3, std::clamp(perSecond, 2e-5, 1e6))};
}

Policy withPacing(Policy policy, Pacing pacing)
{
    policy.pacing = pacing;
    return policy;
}

void addFixedPaces(std::vector<Policy>& all, const Policy& base, double rate, double capacity)
{
    for (const double share : {0.97, 0.99, 0.94, 1.0, 0.9, 0.8, 0.65, 1.03}) {
        for (const double burst : {0.0, 0.85, 0.5}) {
            auto& policy = all.emplace_back(withPacing(base, Pacing::Fixed));
            policy.paceRate = roundRate(rate * share);
            policy.paceBurst = static_cast<std::uint32_t>(std::max(capacity * burst, 1.0));
        }
    }
}

void addBackoffs(std::vector<Policy>& all, Policy policy, double refill, bool hinted)
{
    policy.attempts = 30;
    for (const double base : {0.5, 0.15, 1.0, 0.05}) {
        for (const double cap : {2.0, 8.0}) {
            for (const auto jitter : {Jitter::Full, Jitter::Equal}) {
                policy.backoff = {.base = roundWait(refill * base),
                                  .cap = roundWait(refill * base * cap),
                                  .jitter = jitter};
                all.push_back(policy);
                if (hinted && jitter == Jitter::Full)
                    all.emplace_back(policy).sharedPause = true;
            }
        }
    }
}

} // namespace

std::vector<Policy> tuningCandidates(const Profile& profile, const ApiSettings& api)
{
    const auto limits = api.limits();
    const auto allowed = throughputOf(limits, demandsOf(profile));
    const double capacity = std::max(allowed.bindingCapacity, 1.0);
    const double clients = profile.simulation.clients;
    const double latency = std::max(toSeconds(api.latency), 0.001);
    const double rate = allowed.rate.value_or(Rate{capacity / latency}).perSecond;
    const double refill = capacity / rate;

    const auto& learned = presetNamed("learned").policy;
    auto base = profile.policy;
    base.attempts = learned.attempts;
    base.backoff = learned.backoff;
    base.hintUse = HintUse::Longer;
    base.hintCeiling = std::max({base.hintCeiling, learned.hintCeiling, roundWait(2.2 * refill)});
    base.retryBudget.reset();
    base.breaker.enabled = false;
    base.sharedPause = false;
    base.pacing = Pacing::Off;

    std::vector all{profile.policy};
    if (profile.simulation.clients <= mostLearningClients)
        all.push_back(withPacing(base, Pacing::Learned));
    base.backoff = {.base = roundWait(refill / 8), .cap = roundWait(refill * 4)};
    all.push_back(withPacing(base, Pacing::AwsAdaptive));
    if (std::ranges::any_of(limits, statesQuota, &Limit::hint))
        all.push_back(withPacing(base, Pacing::Headers));

    std::vector<Policy> paces;
    std::vector<Policy> backoffs;
    addFixedPaces(paces, base, rate / clients, std::min(allowed.burst, capacity) / clients);
    addBackoffs(backoffs, base, refill, std::ranges::any_of(limits, [](const Limit& limit) {
                    return limit.hint != HintStyle::None;
                }));
    for (std::size_t index = 0; index < std::max(paces.size(), backoffs.size()); ++index) {
        for (const auto* kind : {&paces, &backoffs}) {
            if (index < kind->size())
                all.push_back((*kind)[index]);
        }
    }
    return all;
}

std::vector<Policy> neighboursOf(const Policy& policy)
{
    std::vector<Policy> near;
    if (policy.pacing == Pacing::Fixed) {
        for (const double factor : {0.99, 1.01})
            near.emplace_back(policy).paceRate = roundRate(policy.paceRate.perSecond * factor);
        // Never a larger burst: opening its connections delays it, and the next requests catch up.
        near.emplace_back(policy).paceBurst =
            static_cast<std::uint32_t>(std::ceil(policy.paceBurst * 0.7));
    } else if (policy.pacing == Pacing::Off) {
        for (const double factor : {0.7, 1.4}) {
            near.emplace_back(policy).backoff.base =
                roundWait(toSeconds(policy.backoff.base) * factor);
            near.emplace_back(policy).backoff.cap =
                roundWait(toSeconds(policy.backoff.cap) * factor);
        }
        near.emplace_back(policy).attempts = std::min(policy.attempts * 3, 1000U);
    }
    return near;
}

std::string describePolicy(const Policy& policy)
{
    if (const auto* preset = presetMatching(policy))
        return std::string(preset->name);
    switch (policy.pacing) {
    case Pacing::Fixed:
        return fmt::format("fixed pace {}, burst {}", describeRate(policy.paceRate),
                           policy.paceBurst);
    case Pacing::Headers: return "pacing by quota headers";
    case Pacing::AwsAdaptive: return "AWS's adaptive pacing";
    case Pacing::Learned: return "learned pacing";
    case Pacing::Known: return "pacing by the known limits";
    case Pacing::Off: break;
    }
    return fmt::format("back-off {} to {}, {} jitter, {}{}", describeDuration(policy.backoff.base),
                       describeDuration(policy.backoff.cap),
                       policy.backoff.jitter == Jitter::None ? "no" : nameOf(policy.backoff.jitter),
                       counted(policy.attempts, "attempt"),
                       policy.sharedPause ? ", shared pause" : "");
}

std::vector<std::string> assignmentsBetween(const Policy& from, const Policy& to)
{
    const Profile before{.policy = from};
    const Profile after{.policy = to};
    std::vector<std::string> assignments;
    for (const auto* setting : settingsIn("policy")) {
        if (const auto value = setting->get(after); value != setting->get(before))
            assignments.push_back(fmt::format("{}={}", setting->key, value));
    }
    return assignments;
}

} // namespace ratescope
