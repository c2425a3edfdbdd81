#include "core/probe/stages/QuotaFit.h"

#include "core/algorithms/Description.h"
#include "core/limits/LimitText.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Rounding.h"

namespace ratescope {
namespace {

constexpr Range windowsTried{0.05, 3600};
/// A window is at least half the longest reset. One on the clock may be far longer than its first,
/// but the next shows that, and then the search begins anew.
constexpr Range windowInResets{0.5, 2};
/// With no reset to go by, the first windows tried go up to this.
constexpr Duration usualLongestWindow = 70s;
/// A whole second may be rounded either way, and a time of day is read against a rounded Date.
constexpr ResetError roundedReset{1s, 2s};
/// A cost that varies and is not stated may go this far beyond the falls that were seen.
constexpr double costSpread = 1.5;
/// A stated window is wrong only by at least this factor.
constexpr double clearlyOther = 1.4;

/// From the plainest.
std::vector<Range> costsToTry(const QuotaTrack& track, std::span<const QuotaReading> readings)
{
    std::vector<Range> costs{Range::exactly(track.cost())};
    // A bucket refills between two calls, so only the first call on a full one shows the cost.
    const double onFull =
        track.capacity() -
        std::ranges::max(readings, {}, &QuotaReading::remaining).remaining.value_or(0);
    if (onFull > track.cost() && onFull < costSpread * track.cost() + 1)
        costs.insert(costs.begin(), Range::exactly(onFull));
    if (const auto falls = track.falls(); !falls.empty() && track.cost() > 1)
        costs.push_back(
            {std::ranges::min(falls) / costSpread, costSpread * std::ranges::max(falls)});
    return costs;
}

/// From the strictest.
std::vector<std::optional<ResetError>> resetErrorsToTry(std::span<const QuotaReading> readings)
{
    const auto isExact = [](const QuotaReading& seen) {
        return seen.reset.value_or(0s) % 1s != 0s;
    };
    if (std::ranges::any_of(readings, isExact))
        return {ResetError(), roundedReset, std::nullopt};
    return {roundedReset, std::nullopt};
}

Range likelyWindows(std::span<const QuotaReading> readings)
{
    const auto longest = std::ranges::max(readings, {}, &QuotaReading::reset).reset;
    const auto span = readings.back().ended - readings.front().sent;
    return {std::max(windowsTried.low,
                     windowInResets.low * toSeconds(longest.value_or(0s) - roundedReset.late)),
            windowInResets.high * toSeconds(longest ? *longest + roundedReset.early
                                                    : std::max(span, usualLongestWindow))};
}

Survivors searchQuota(const QuotaTrack& track, std::span<const QuotaReading> readings)
{
    // A stated window is believed for as long as the resets agree with it.
    std::vector<StoryGrid> grids{{.windows = likelyWindows(readings), .fillTimes = windowsTried}};
    const auto stated = track.first().window;
    // Stories are not sure enough to correct it by a little. That is left to the search.
    const auto quibbles = [&](const StoryGrid& grid, const Survivors& found) {
        return stated && grid.windows.width() > 0 &&
               windowsOf(found).overlaps(
                   {toSeconds(*stated) / clearlyOther, toSeconds(*stated) * clearlyOther});
    };
    if (stated && *stated <= maxWindow)
        grids.insert(grids.begin(), {.windows = Range::exactly(toSeconds(*stated))});
    const auto& first = readings.front();
    for (const auto& resetError : resetErrorsToTry(readings)) {
        for (auto& grid : grids) {
            for (const auto cost : costsToTry(track, readings)) {
                const double earlier =
                    track.capacity() - first.remaining.value_or(0) - first.cost.value_or(cost.high);
                grid.common = {.rule = {.capacity = static_cast<std::uint32_t>(track.capacity())},
                               .cost = cost,
                               .earlier = earlier >= 1 ? earlier : 0,
                               .resetError = resetError};
                if (auto found = survivorsIn(grid, readings);
                    !found.empty() && !quibbles(grid, found))
                    return found;
            }
        }
    }
    return {};
}

/// A quota of requests in which each call counts several times is stated in calls.
ProbedLimit probedFrom(Limit limit, Range window, double cost)
{
    auto& rule = limit.rule;
    if (limit.unit.empty()) {
        rule.capacity = static_cast<std::uint32_t>(std::max(rule.capacity / cost, 1.0));
        rule.rate.perSecond /= std::exchange(cost, 1);
    }
    const double eachWindow =
        sustainedRate(rule).value_or(Rate()).perSecond * toSeconds(refillTime(rule));
    // Through its text, so that it is the same after the profile has been saved and read.
    return {.limit = parseLimit(formatLimit(limit)),
            .capacity = Range::exactly(rule.capacity),
            .rate = {eachWindow / window.high, eachWindow / window.low},
            .window = window,
            .costPerCall = cost};
}

} // namespace

void QuotaFit::update(const QuotaTrack& track)
{
    const auto readings = track.readings();
    for (const auto& former : std::exchange(survivors_, {})) {
        if (const auto survivor = replay(former.story, readings))
            survivors_.push_back(*survivor);
    }
    if (empty())
        survivors_ = searchQuota(track, readings);
}

bool QuotaFit::hasOneAlgorithm() const
{
    return std::ranges::all_of(survivors_, [&](const Survivor& survivor) {
        return survivor.story.rule.algorithm == survivors_.front().story.rule.algorithm;
    });
}

bool QuotaFit::mayRefillSmoothly() const
{
    return std::ranges::any_of(survivors_, [](const Survivor& survivor) {
        return descriptionOf(survivor.story.rule.algorithm).refillsSmoothly;
    });
}

bool QuotaFit::heedsResets() const
{
    return survivors_.front().story.resetError.has_value();
}

std::vector<Instant> QuotaFit::rises() const
{
    std::vector<Instant> all(survivors_.size());
    std::ranges::transform(survivors_, all.begin(), &Survivor::nextRise);
    std::ranges::sort(all);
    return all;
}

ProbedLimit QuotaFit::limit(const QuotaTrack& track) const
{
    // The variants are listed from the likeliest.
    const auto& [likeliest, cost, nextRise] = survivors_.front();
    auto limit = limitNamedAs(track.first());
    limit.statesAlgorithm = hasOneAlgorithm();
    if (limit.statesAlgorithm)
        limit.rule = likeliest.rule;
    const auto windows = window();
    const bool isStated = windows.width() == 0;
    const Range rates{track.capacity() / windows.high, track.capacity() / windows.low};
    limit.rule.window = isStated ? likeliest.rule.window : roundestDurationIn(windows);
    limit.rule.rate = isStated ? likeliest.rule.rate : roundestRateIn(rates);

    // What is left comes in whole calls, so a smooth refill's rate is known no better than to one
    // call and one latency in all the time that it was watched.
    double doubt = 0;
    if (const auto readings = track.readings(); mayRefillSmoothly() && !isStated) {
        const auto& last = readings.back();
        doubt = (windows.high * cost / track.capacity() + toSeconds(last.ended - last.sent)) /
                toSeconds(last.ended - readings.front().sent) / 2;
    }
    auto found = probedFrom(limit, {windows.low / (1 + doubt), windows.high * (1 + doubt)}, cost);
    const auto isAlike = [&](const Survivor& other) {
        return other.story.rule.alignment == limit.rule.alignment;
    };
    if (std::ranges::all_of(survivors_, isAlike))
        found.alignment = limit.rule.alignment;
    return found;
}

std::optional<ProbedLimit> advertisedLimitOf(const QuotaTrack& track)
{
    const auto known = track.advertised();
    if (!known)
        return std::nullopt;
    return probedFrom(
        known->limit,
        {toSeconds(refillTime(known->loosest)), toSeconds(refillTime(known->tightest))},
        track.cost());
}

} // namespace ratescope
