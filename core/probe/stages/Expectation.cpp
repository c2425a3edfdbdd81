#include "core/probe/stages/Expectation.h"

#include "core/base/InputError.h"
#include "core/base/Units.h"
#include "core/evidence/Range.h"
#include "core/limits/LimitText.h"
#include "core/limits/Throughput.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Enough to tell a limit that is three times too high, or a bucket's usual burst, from none.
constexpr std::uint32_t burstInCapacities = 4;
constexpr std::uint32_t burstBeyond = 60;
/// Some twenty polls in each of two windows, and each may end in a few refusals.
constexpr std::uint32_t refusalsForPolls = 150;
/// Where answers are slow, this many whole volleys of at most this size may be refused besides.
constexpr std::uint32_t refusedVolleys = 4;
constexpr std::uint32_t callsInVolley = 64;
/// In first bursts: a rate is spent twice more, and a limit on concurrency is crowded many times.
constexpr double burstsForRate = 2;
constexpr double burstsForConcurrency = 4;
/// A limit that is twice too high must still be spent early in its window.
constexpr double rateInLimits = 8;
constexpr Duration timeBeyondWindows = 5s;
/// A limit on concurrency needs only a few answers, however slow they are.
constexpr Duration timeForConcurrency = 1min;

/// The most calls that `other` lets through in the time given.
double callsAllowedBy(const Expectation& other, Duration time)
{
    if (other.window() == 0s)
        return unbounded;
    if (hasRate(other.limit.rule.algorithm))
        return other.calls() + other.callsPerSecond() * toSeconds(time);
    return other.calls() * std::ceil(toSeconds(time) / toSeconds(other.window()));
}

void checkReachable(const Expectation& wanted, const Limits& limits)
{
    for (const auto& limit : limits) {
        const Expectation other{limit, wanted.demand};
        if (limit != wanted.limit && limit.covers(*wanted.demand) &&
            callsAllowedBy(other, std::max<Duration>(wanted.window(), 1us)) <= wanted.calls())
            throw InputError(formatLimit(wanted.limit),
                             fmt::format("cannot be checked, since {} always refuses first",
                                         formatLimit(limit)));
    }
}

} // namespace

std::uint32_t Expectation::calls() const
{
    return static_cast<std::uint32_t>(limit.rule.capacity /
                                      std::max(limit.amountFor(*demand), 1.0));
}

double Expectation::callsPerSecond() const
{
    return window() > 0s ? calls() / toSeconds(window()) : 0;
}

std::uint32_t Expectation::mostCallsInBurst() const
{
    return std::max(burstInCapacities * calls(), calls() + burstBeyond);
}

Limits Expectation::othersAmong(Limits stated) const
{
    std::erase(stated, limit);
    return stated;
}

bool isRefusalInCheck(const Attempt& attempt)
{
    return attempt.outcome == Outcome::Throttled || attempt.status == 503;
}

std::vector<Expectation> expectationsOf(const Limits& limits, std::span<const Demand> requests)
{
    checkLimitsFit(limits, requests);
    std::vector<Expectation> all;
    for (const auto& limit : limits) {
        if (limit.lockOut || limit.restarts || limit.queue || limit.rule.step ||
            limit.rule.countsRefusals || limit.hint != HintStyle::None)
            throw InputError(formatLimit(limit),
                             "only a limit's numbers and algorithm can be checked, not its habits");
        const auto request = std::ranges::find_if(
            requests, [&](const Demand& demand) { return limit.covers(demand); });
        all.push_back({limit, std::make_shared<const Demand>(*request)});
        checkReachable(all.back(), limits);
    }
    // A short limit is checked with little of a long one's room, but not the other way round.
    std::ranges::stable_sort(all, {}, &Expectation::window);
    for (auto longer = all.begin(); longer != all.end(); ++longer) {
        for (const auto& other : std::span(all.begin(), longer))
            longer->shorter.push_back({other.calls(), other.window(), other.window()});
    }
    return all;
}

ProbeSettings budgetsFor(std::span<const Expectation> expectations, ProbeSettings settings)
{
    const ProbeSettings usual;
    double requests = 0;
    std::uint32_t refusals = 0;
    double rate = 1;
    for (const auto& expected : expectations) {
        const auto refused =
            refusalsForPolls + refusedVolleys * std::min(expected.calls(), callsInVolley);
        refusals += refused;
        requests += (expected.window() > 0s ? burstsForRate : burstsForConcurrency) *
                        expected.mostCallsInBurst() +
                    refused;
        rate = std::max(rate, expected.window() > 0s ? rateInLimits * expected.callsPerSecond()
                                                     : expected.mostCallsInBurst());
        const auto& unit = expected.limit.unit;
        if (!unit.empty() && !amountIn(settings.maxCosts, unit))
            settings.maxCosts.push_back({unit, 2.0 * expected.mostCallsInBurst() *
                                                   expected.limit.amountFor(*expected.demand)});
    }
    const auto longest = expectations.back().window();
    const auto time = (longest > 0s ? 2 * longest + timeBeyondWindows : 0s) +
                      (expectations.front().window() == 0s ? timeForConcurrency : 0s);
    if (requests > mostProbeRequests || longest > 12h)
        throw InputError(formatLimit(expectations.back().limit),
                         fmt::format("is too large to check within {} requests and a day, so "
                                     "leave it out",
                                     grouped(mostProbeRequests)));

    const auto raise = [&](auto budget, auto needed, const char* key, const std::string& words) {
        if (settings.*budget != usual.*budget && settings.*budget < needed)
            throw InputError(key, "is too small for this check, which may need " + words);
        settings.*budget = std::max(settings.*budget, needed);
    };
    raise(&ProbeSettings::maxRequests, static_cast<std::uint32_t>(requests), "probe.max-requests",
          formatNumber(requests));
    raise(&ProbeSettings::maxRefusals, refusals, "probe.max-refusals", grouped(refusals));
    raise(&ProbeSettings::maxRate, Rate{std::ceil(rate)}, "probe.max-rate", describeRate({rate}));
    raise(&ProbeSettings::maxTime, time, "probe.max-time", describeDuration(time));
    settings.maxTime = time;
    return settings;
}

} // namespace ratescope
