#include "core/limits/KnownLimit.h"

#include "core/base/InputError.h"
#include "core/limits/LimitText.h"

namespace ratescope {
namespace {

/// Servers round a reset to whole seconds, and a time of day is read against a rounded Date.
constexpr Duration resetRounding = 1s;
/// A window that is not stated is taken for the first of these that its reset fits in.
constexpr std::array<Duration, 4> commonWindows{1min, 1h, 24h, maxWindow};
/// A reset this long, on the first request of a window, is hardly a coincidence.
constexpr std::array<Duration, 11> roundWindows{1s,   2s,   5s,   10s,   15s,  30s,
                                                1min, 2min, 5min, 10min, 15min};
/// A reset that is longer than this many windows is believed, since too short a window is unsafe.
constexpr double mostRoundedUp = 1.1;
/// Rules whose periods differ by less are taken for one.
constexpr double samePeriodWithin = 1.25;

/// Empty if the server's name could not stand in a SPEC.
std::string asLimitWord(std::string_view name)
{
    try {
        return parseLimitWord(name);
    } catch (const InputError&) {
        return {};
    }
}

Duration likelyWindow(Duration reset, bool opensWindow)
{
    const auto* round = std::ranges::lower_bound(roundWindows, reset - resetRounding);
    const Duration whole = std::chrono::ceil<std::chrono::seconds>(reset);
    if (opensWindow && round != roundWindows.end() && *round <= whole)
        return reset <= scaled(*round, mostRoundedUp) ? *round : whole;
    return *std::ranges::lower_bound(commonWindows, std::min(reset - resetRounding, maxWindow));
}

} // namespace

bool areOneLimit(const Limit& a, const Limit& b)
{
    const auto [shorter, longer] = std::minmax({refillTime(a.rule), refillTime(b.rule)});
    return (!a.name.empty() && a.name == b.name) ||
           (a.unit == b.unit && (a.on == b.on || a.on.empty() || b.on.empty()) &&
            longer <= scaled(shorter, samePeriodWithin));
}

Limit limitNamedAs(const Quota& quota)
{
    return {.rule = {.algorithm = strictestAlgorithm,
                     .capacity = static_cast<std::uint32_t>(quota.limit.value_or(1))},
            .hint = quota.remaining ? HintStyle::Ietf : HintStyle::None,
            .name = asLimitWord(quota.name),
            .unit = asLimitWord(quota.unit),
            .statesAlgorithm = false,
            .source = LimitSource::Advertised};
}

std::optional<KnownLimit> limitAdvertisedBy(const Quota& quota, double cost)
{
    if (!quota.enforced || !quota.limit || *quota.limit < 1 || *quota.limit > maxCapacity)
        return std::nullopt;
    auto limit = limitNamedAs(quota);
    const double used = *quota.limit - quota.remaining.value_or(*quota.limit);
    const auto reset = quota.reset.value_or(0s);
    if (quota.refills && (quota.window || (used > 0 && reset % 1s != 0s))) {
        const double rate =
            quota.window ? *quota.limit / toSeconds(*quota.window) : used / toSeconds(reset);
        limit.rule.algorithm = queueAlgorithm;
        limit.rule.rate = {std::clamp(rate, slowestRate.perSecond, fastestRate.perSecond)};
        limit.statesAlgorithm = true;
        return KnownLimit{limit};
    }
    // A bucket of costs that is nearly full also resets within a second or two, at any rate.
    if (!quota.window && reset <= (quota.unit.empty() ? 0s : 2 * resetRounding))
        return std::nullopt;
    limit.rule.window = std::clamp<Duration>(
        quota.window.value_or(likelyWindow(reset, used <= cost)), 1ms, maxWindow);
    KnownLimit known{limit};
    if (!quota.window && reset - resetRounding > 0s)
        known.loosest.window = std::min(limit.rule.window, reset);
    return known;
}

std::vector<KnownLimit> limitsAdvertisedBy(const Signals& signals)
{
    std::vector<KnownLimit> limits;
    for (const auto& quota : signals.quotas) {
        auto known = limitAdvertisedBy(quota, signals.costIn(quota, {}).value_or(1));
        if (!known)
            continue;
        const auto nameOfKnown = [](const KnownLimit& other) { return other.limit.name; };
        if (std::ranges::count(limits, known->limit.name, nameOfKnown) > 0)
            known->limit.name.clear();
        limits.push_back(*known);
    }
    return limits;
}

} // namespace ratescope
