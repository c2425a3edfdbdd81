#include "core/probe/HeaderCheck.h"

#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// A bucket may advertise its size, or what it refills in a second, a minute or an hour.
bool matchesLimit(const ProbedLimit& found, double limit)
{
    const auto near = [limit](Range range, double unit) {
        return Range{range.low * unit * 0.99, range.high * unit * 1.01}.holds(limit);
    };
    return near(found.capacity, 1 / found.costPerCall) ||
           (hasRate(found.limit.rule.algorithm) &&
            (near(found.rate, 1) || near(found.rate, 60) || near(found.rate, 3600)));
}

std::optional<HintTruth> hintTruthOf(std::span<const Attempt> attempts, bool refusalsMayCount)
{
    std::optional<HintTruth> truth;
    const Attempt* promise = nullptr;
    for (const auto& attempt : attempts) {
        const bool refused = attempt.outcome == Outcome::Throttled;
        if (promise && attempt.sent >= promise->ended()) {
            const auto due = promise->ended() + *promise->hint;
            if (refused && attempt.sent > due + 20ms)
                return HintTruth::TooShort;
            // A reset time that stands in for a hint may mean a full bucket, not the next request.
            const bool early = attempt.ended() + hintRounding < due && promise->quotaRemaining < 0;
            if (attempt.outcome == Outcome::Success)
                truth = early ? HintTruth::TooLong : truth.value_or(HintTruth::Right);
        }
        if (!refused || refusalsMayCount)
            promise = nullptr;
        if (refused && attempt.hint && !promise)
            promise = &attempt;
    }
    return truth;
}

} // namespace

std::optional<bool> HeaderCheck::truthful() const
{
    if (!limitIsTrue && !remainingIsTrue && !hints)
        return std::nullopt;
    return limitIsTrue.value_or(true) && remainingIsTrue.value_or(true) &&
           hints.value_or(HintTruth::Right) == HintTruth::Right;
}

HintStyle HeaderCheck::styleOf(const ProbedLimit& found) const
{
    if (found.limit.source == LimitSource::Advertised || statesQuota(found.limit.hint))
        return hintsInRetryAfter && hints.value_or(HintTruth::Right) == HintTruth::Right
                   ? HintStyle::IetfAndSeconds
                   : HintStyle::Ietf;
    if (hints != HintTruth::Right)
        return HintStyle::None;
    return hintsInWholeSeconds ? HintStyle::Seconds : HintStyle::Milliseconds;
}

HeaderCheck checkHeaders(std::span<const Attempt> attempts, const ProbeFindings& findings)
{
    HeaderCheck check{.hintsInWholeSeconds = std::ranges::all_of(
                          attempts, [](const Attempt& a) { return a.hint.orZero() % 1s == 0s; })};
    const auto stating =
        std::ranges::find_if(attempts, [](const Attempt& a) { return a.quotaLimit >= 0; });
    if (stating != attempts.end())
        check.advertisedLimit = stating->quotaLimit;
    const auto& limits = findings.limits;
    if (limits.empty())
        return check;
    const auto isAdvertised = [&](const ProbedLimit& found) {
        return found.limit.source == LimitSource::Advertised ||
               (check.advertisedLimit && matchesLimit(found, *check.advertisedLimit));
    };
    const auto isOutOfReach = [&](const ProbedLimit& found) {
        return found.capacity.low / found.costPerCall > static_cast<double>(attempts.size());
    };
    const bool isConfirmed = std::ranges::any_of(limits, isAdvertised);
    // A quota that the probe never spent may be true beside the limits that it found.
    if (check.advertisedLimit &&
        (isConfirmed || std::ranges::none_of(findings.advertised, isOutOfReach)))
        check.limitIsTrue = isConfirmed;
    check.remainingIsTrue = check.limitIsTrue == false ? false : findings.quotasAreTrue;
    check.leaveOutLimit = isConfirmed && !std::ranges::all_of(limits, isAdvertised);
    if (std::ranges::none_of(limits, [](const ProbedLimit& found) { return found.rate.empty(); })) {
        check.hints =
            hintTruthOf(attempts, std::ranges::any_of(limits, [](const ProbedLimit& found) {
                            return found.countsRefusals.value_or(true);
                        }));
    }
    return check;
}

} // namespace ratescope
