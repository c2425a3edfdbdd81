#include "core/tune/Candidates.h"

#include "core/base/Units.h"
#include "core/limits/Throughput.h"
#include "core/pacing/known/KeptLimit.h"
#include "core/profile/Job.h"
#include "core/retry/Presets.h"
#include "core/sim/Simulation.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// A wait can last a whole window, or two under a sliding average, and jitter adds to it.
constexpr double longestWaitInWindows = 2.5;
/// A run's bounds leave this much room over what the job needs at best.
constexpr double roomInBounds = 2;
/// How much closer together requests often arrive than they left.
constexpr Duration leastBunching = 4ms;
constexpr double bunchingInLatencies = 0.1;

/// A policy is meant to be read and typed, so its numbers stay short.
double roundedTo(int digits, double value)
{
    const double scale = std::pow(10, digits - 1 - std::floor(std::log10(value)));
    return std::round(value * scale) / scale;
}

Duration roundWait(double seconds)
{
    const double unit = seconds > toSeconds(2h) ? 3600 : seconds > toSeconds(2min) ? 60 : 1;
    return fromSeconds(unit * roundedTo(2, std::clamp(seconds, 0.01, toSeconds(30 * 24h)) / unit));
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

/// The largest share of the rate at which a pace survives a network that bunches its requests, as a
/// model's does not. A bucket takes up bunching with all but one of its tokens.
double safeShareOfRate(const Limits& limits, Duration latency)
{
    const auto bunching = leastBunching + scaled(latency, bunchingInLatencies);
    double share = 1;
    for (const auto& limit : limits) {
        const auto& rule = limit.rule;
        const auto refill = refillTime(rule);
        const auto spare = hasRate(rule.algorithm) ? refill - refill / rule.capacity : 0s;
        if (refill > 0s && spare < bunching)
            share = std::min(share, toSeconds(refill) / toSeconds(refill + bunching - spare));
    }
    return share;
}

void addFixedPaces(std::vector<Policy>& all, const Policy& base, double rate, double capacity,
                   double mostShare)
{
    for (const double share : {0.97, 0.99, 0.94, 0.9, 0.8, 0.65}) {
        if (share > mostShare)
            continue;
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

Duration longestWaitIn(const Outlook& outlook)
{
    Duration longest{};
    for (const auto& use : outlook.limits) {
        const auto window = use.isReached() ? refillTime(use.limit.rule) : 0s;
        longest = std::max({longest, window, penaltyOf(use.limit)});
    }
    return scaled(longest, longestWaitInWindows);
}

/// The profile's policy, patient enough for the whole job. A bound is raised, but never removed.
Policy patientPolicy(const Profile& profile, const Outlook& outlook)
{
    const auto& paced = presetNamed("known").policy;
    auto policy = profile.policy;
    policy.attempts = paced.attempts;
    policy.backoff = paced.backoff;
    policy.hintUse = HintUse::Longer;
    policy.retryBudget.reset();
    policy.breaker.enabled = false;
    policy.sharedPause = false;
    policy.pacing = Pacing::Off;

    const auto raise = [](Duration bound, Duration needed) {
        return bound >= needed ? bound : std::max(bound, roundWait(toSeconds(needed)));
    };
    const auto wait = longestWaitIn(outlook);
    policy.hintCeiling = raise(std::max(policy.hintCeiling, paced.hintCeiling), wait);
    if (policy.deadline)
        policy.deadline = raise(*policy.deadline, wait + policy.timeout);
    if (policy.runTime)
        policy.runTime =
            raise(*policy.runTime, scaled(outlook.planned.time, roomInBounds) + policy.timeout);
    if (policy.runAttempts)
        policy.runAttempts = std::max(
            *policy.runAttempts,
            static_cast<std::uint32_t>(roomInBounds * profile.traffic.calls) + policy.attempts);
    return policy;
}

} // namespace

std::vector<Policy> tuningCandidates(const Profile& profile, const Outlook& outlook)
{
    auto base = patientPolicy(profile, outlook);
    std::vector all{profile.policy, withPacing(base, Pacing::Known)};
    const auto limits = outlook.reachedLimits();
    if (limits.empty())
        return all;

    const auto allowed = throughputOf(limits, demandsOf(profile));
    const double capacity = std::max(allowed.bindingCapacity, 1.0);
    const double clients = profile.simulation.clients;
    const double latency = std::max(toSeconds(simulatedApi(profile).latency), 0.001);
    const double rate = allowed.rate.value_or(Rate{capacity / latency}).perSecond;
    const double refill = capacity / rate;
    base.backoff = {.base = roundWait(refill / 8), .cap = roundWait(refill * 4)};

    std::vector<Policy> paces;
    std::vector<Policy> backoffs;
    addFixedPaces(paces, base, rate / clients, std::min(allowed.burst, capacity) / clients,
                  safeShareOfRate(limits, fromSeconds(latency)));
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
        // Never faster or in larger bursts: a network's delays bunch requests that a model's do
        // not.
        near.emplace_back(policy).paceRate = roundRate(policy.paceRate.perSecond * 0.99);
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
        std::erase_if(near, [](const Policy& one) { return one.backoff.cap < one.backoff.base; });
    }
    return near;
}

std::string describePolicy(const Policy& policy)
{
    if (const auto* preset = presetMatching(policy); preset && policy.pacing != Pacing::Known)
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

} // namespace ratescope
