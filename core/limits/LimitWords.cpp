#include "core/limits/LimitWords.h"

#include "core/algorithms/Description.h"
#include "core/base/Periods.h"
#include "core/base/Text.h"
#include "core/base/Units.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

std::string amountOf(double amount, const Limit& limit)
{
    const auto number = describeNumber(amount);
    return number + " " +
           (!limit.unit.empty() ? limit.unit
            : number == "1"     ? "request"
                                : "requests");
}

/// The shortest period that holds a whole request, or the next where only that gives a round
/// number.
const NamedPeriod& periodFor(Rate rate)
{
    const auto isMultiple = [&](const NamedPeriod& period, double step) {
        return std::abs(std::remainder(rate.perSecond * toSeconds(period.length), step)) < 1e-6;
    };
    const auto* last = &namedPeriods.back();
    const auto* period = std::find_if(namedPeriods.data(), last, [&](const NamedPeriod& each) {
        return rate.perSecond * toSeconds(each.length) > 1 - 1e-6;
    });
    return period != last && !isMultiple(*period, 0.01) && isMultiple(period[1], 1) ? period[1]
                                                                                    : *period;
}

std::string howItCounts(const Limit& limit)
{
    const auto& rule = limit.rule;
    const auto& description = descriptionOf(rule.algorithm);
    if (hasRate(rule.algorithm))
        return (rule.capacity == 1 ? "with no bursts"
                                   : "in bursts of up to " + grouped(rule.capacity)) +
               (rule.step ? ", refilled every " + describeDuration(*rule.step) : "");
    if (!limit.statesAlgorithm || !hasWindow(rule.algorithm))
        return {};
    if (!description.resetsAtOnce())
        return description.remembersEach() ? "in a sliding window" : "as a sliding average";
    return rule.alignment == Alignment::Clock ? "in windows that follow the clock"
                                              : "in windows that open with a request";
}

std::string penaltyOf(const Limit& limit)
{
    if (!limit.lockOut)
        return limit.restarts ? "starting anew at each refusal" : "";
    return fmt::format("with a lock-out of {} after {} refusal", describeDuration(*limit.lockOut),
                       limit.restarts ? "the latest" : "a");
}

std::string queueOf(const Limit& limit)
{
    if (!limit.queue)
        return {};
    return "queueing the rest" +
           (limit.queue == maxWindow ? "" : " for up to " + describeDuration(*limit.queue));
}

} // namespace

std::string describeAllowance(const Limit& limit)
{
    const auto& rule = limit.rule;
    const auto per = [&](double amount, const NamedPeriod& period) {
        return fmt::format("{} {} {}", amountOf(amount, limit), period.article, period.noun);
    };
    if (hasRate(rule.algorithm)) {
        const auto& period = periodFor(rule.rate);
        return per(rule.rate.perSecond * toSeconds(period.length), period);
    }
    if (!hasWindow(rule.algorithm))
        return amountOf(rule.capacity, limit) + " at once";
    const auto* period = namedPeriodOf(rule.window);
    return period ? per(rule.capacity, *period)
                  : amountOf(rule.capacity, limit) + " every " + describeDuration(rule.window);
}

std::string describeLimit(const Limit& limit)
{
    std::vector<std::string> parts{
        describeAllowance(limit),
        howItCounts(limit),
        limit.on.empty() ? "" : fmt::format("for {}", fmt::join(limit.on, " and ")),
        limit.rule.countsRefusals ? "counting refused requests too" : "",
        penaltyOf(limit),
        queueOf(limit)};
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describeLimits(const Limits& limits)
{
    std::vector<std::string> each(limits.size());
    std::ranges::transform(limits, each.begin(), describeLimit);
    return fmt::format("{}", fmt::join(each, "; "));
}

} // namespace ratescope
