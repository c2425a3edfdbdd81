#include "core/base/Units.h"
#include "core/export/code/CodeParts.h"
#include "core/limits/LimitWords.h"
#include "core/profile/Job.h"
#include "core/provenance/KnownLimits.h"
#include "core/retry/ExportedPacing.h"
#include "core/secrets/Resolution.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// VUs cannot see when each other's requests arrived, so their pace leaves this much unused.
constexpr double k6PaceShare = 0.97;

/// Nothing if only each call's row or its response can tell.
std::optional<double> amountPerCall(const Limit& limit, const CodePacing& pacing)
{
    if (limit.unit.empty())
        return 1;
    const auto cost = pacing.costs.find(limit.unit);
    return cost == pacing.costs.end() ? std::nullopt : cost->second;
}

/// k6 can have only an even pace and a number of VUs.
void fitLimitsToK6(Profile& profile, const CodePacing& pacing, std::vector<std::string>& notes)
{
    auto& traffic = profile.traffic;
    const Demand demand{.names = namesOfRequest(profile.requests[pacing.place])};
    std::optional<double> pace;
    for (const auto& limit : pacing.limits) {
        if (!limit.covers(demand))
            continue;
        const auto amount = amountPerCall(limit, pacing);
        if (!amount)
            throw InputError("request.cost",
                             fmt::format("k6 can keep to {} only if each call costs the same; give "
                                         "the highest cost, as in --cost {}=100",
                                         describeAllowance(limit), limit.unit));
        if (*amount == 0)
            continue;
        const double calls = std::max(std::floor(limit.rule.capacity / *amount), 1.0);
        const auto rate = sustainedRate(limit.rule);
        if (!rate) {
            traffic.concurrency =
                static_cast<std::uint32_t>(std::min<double>(traffic.concurrency, calls));
        } else if (traffic.duration || traffic.calls > calls) {
            const double even = k6PaceShare * rate->perSecond * calls / limit.rule.capacity;
            pace = std::min(pace.value_or(even), even);
        }
    }
    profile.policy.pacing = pace ? Pacing::Fixed : Pacing::Off;
    profile.policy.paceRate = {pace.value_or(1)};
    profile.policy.paceBurst = 1;
    notes.push_back(fmt::format(
        "policy.pacing: k6's VUs share nothing, so {}. It makes no use of bursts, and does not "
        "correct itself from headers or refusals.",
        pace ? "the known limits became an even pace of " + describeRate({*pace})
        : pacing.limits.empty()
            ? "with no known limit nothing is paced"
            : "only their number keeps to the known limits, which this job fits in"));
}

} // namespace

CodePacing takePacing(Profile& profile, std::size_t place, CodeTarget target,
                      std::vector<std::string>& notes)
{
    checkKnownLimits(profile);
    const auto chosen = std::exchange(profile.policy.pacing, exportedPacing(profile.policy.pacing));
    if (profile.policy.pacing != Pacing::Known)
        return {};

    auto& request = profile.requests[place];
    CodePacing pacing{.limits = knownLimits(profile), .place = place, .request = request.name};
    const auto none = [](std::string_view) { return std::optional<std::string>(); };
    for (const auto& [unit, text] : std::exchange(request.costs, {}))
        pacing.costs[unit] =
            readDecimal(trimmed(filledAsFarAsKnown(text, ownVariables(profile), none)));

    if (chosen != Pacing::Known)
        notes.push_back(
            fmt::format("policy.pacing: {} became pacing by the known limits.{}", nameOf(chosen),
                        pacing.limits.empty()
                            ? " None is known, so only quota headers and hints can pace this. "
                              "Find the limits first, or give them with --limit."
                            : ""));
    if (target == CodeTarget::K6)
        fitLimitsToK6(profile, pacing, notes);
    else
        notes.push_back(fmt::format("The limits are counted within one {}. It learns of other "
                                    "clients only from quota headers and refusals.",
                                    target == CodeTarget::AppsScript ? "execution" : "process"));
    return pacing;
}

} // namespace ratescope
