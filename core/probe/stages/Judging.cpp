#include "core/probe/stages/Judging.h"

#include "core/algorithms/Description.h"
#include "core/base/Units.h"
#include "core/limits/LimitWords.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Rounding.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/stages/StorySearch.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Servers round, and read coarse clocks.
constexpr double tolerance = 0.01;
/// A check confirms nothing unless it rules out a window that is this much shorter or longer.
constexpr double widestError = 0.25;
/// Slow replies blur a short window, which may double that.
constexpr double errorInLatencies = 5;
/// Replicas that share the requests unevenly begin to refuse before their sum is reached.
constexpr double leastMultiple = 1.7;
/// A limit that is not the one expected need only be described roughly, in expected windows.
constexpr double roughStep = 0.02;
constexpr Range roughWindows{0.02, 2.2};
constexpr double longestFillTime = 50;
/// Requests within this share of the window are one burst.
constexpr double oneBurst = 0.02;

using Readings = std::vector<QuotaReading>;
using Differences = std::vector<Difference>;

/// Adds `under` or `over` unless the range holds what was expected.
void compare(Range found, double expected, Difference under, Difference over, Differences& all)
{
    if (found.high < expected * (1 - tolerance))
        all.push_back(under);
    else if (found.low > expected * (1 + tolerance))
        all.push_back(over == Difference::Higher && found.low >= leastMultiple * expected
                          ? Difference::Multiplied
                          : over);
}

bool mimics(const Survivor& survivor)
{
    return descriptionOf(survivor.story.rule.algorithm).mimicsOthers;
}

/// In calls a second. The trace has a refusal.
double rateAfterFirstRefusal(Trace trace)
{
    const Trace later(std::ranges::find_if(trace, &Observation::refused), trace.end());
    const auto time = std::max<Duration>(later.back().ended - later.front().sent, 1ms);
    return static_cast<double>(std::ranges::count_if(later, &Observation::accepted)) /
           toSeconds(time);
}

/// What one check sent, and the limiters that would have answered it as the API did.
class Hearing {
public:
    Hearing(const Expectation& expected, Trace trace)
        : expected_(expected), window_(toSeconds(expected.window())),
          laterRate_(rateAfterFirstRefusal(trace)),
          error_(std::clamp(errorInLatencies *
                                toSeconds(latencyQuantile(trace, Admission::Accepted, 0.5)) /
                                window_,
                            widestError, 2 * widestError))
    {
        for (const auto& seen : trace)
            readings_.push_back({seen.sent, seen.ended, seen.admission});
        readings_ = inLikelyOrder(std::move(readings_));
        std::uint32_t burst = 0;
        for (const auto& reading : readings_) {
            burst += reading.admission == Admission::Accepted ? 1 : 0;
            if (reading.admission != Admission::Refused || burst == 0)
                continue;
            if (bursts_.empty())
                firstBurstTime_ = toSeconds(reading.sent - trace.front().sent);
            bursts_.push_back(std::exchange(burst, 0));
        }
        bursts_.push_back(burst);
    }

    /// The limiter with the numbers expected that fits, if the check would have shown an error.
    std::optional<LimiterSpec> confirmed() const
    {
        for (const auto capacity : expectedCapacities()) {
            const double period = window_ * capacity / expected_.calls();
            const auto fitting = [&](Range windows, double step) {
                auto found = survivorsIn({storyOf(capacity), windows, windows, step}, readings_);
                std::erase_if(found, [&](const Survivor& survivor) {
                    return !isOfKindExpected(survivor.story.rule);
                });
                return found;
            };
            const auto exact = fitting(Range::exactly(period), tolerance);
            if (exact.empty())
                continue;
            const auto isAsPlain = [&](const Survivor& other) {
                return mimics(exact.front()) || !mimics(other);
            };
            const auto isRuledOut = [&](double factor) {
                return std::ranges::none_of(fitting(Range::exactly(period * factor), tolerance),
                                            isAsPlain);
            };
            if (isRuledOut(1 - error_) && isRuledOut(1 + error_))
                return exact.front().story.rule;
        }
        return std::nullopt;
    }

    /// The plainest limiters of any numbers that fit, all of one algorithm and capacity.
    Survivors described() const
    {
        auto capacities = bucketSizes(laterRate_);
        capacities.push_back(bursts_.front());
        capacities.insert(capacities.begin(), std::ranges::max(bursts_));
        capacities.push_back(expected_.calls());
        Survivors mimicking;
        for (const auto capacity : capacities) {
            auto found = survivorsIn({storyOf(capacity),
                                      {roughWindows.low * window_, roughWindows.high * window_},
                                      {roughWindows.low * window_, longestFillTime * window_},
                                      roughStep},
                                     readings_);
            if (found.empty())
                continue;
            const auto algorithm = found.front().story.rule.algorithm;
            std::erase_if(found, [&](const Survivor& other) {
                return other.story.rule.algorithm != algorithm;
            });
            if (!mimics(found.front()))
                return found;
            if (mimicking.empty())
                mimicking = std::move(found);
        }
        return mimicking;
    }

    /// Takes a refusal just after an acceptance for that of a shorter limit, which was not stated.
    void doubtEndsOfBursts()
    {
        Instant accepted{-forever};
        for (auto& reading : readings_) {
            accepted = reading.admission == Admission::Accepted ? reading.ended : accepted;
            if (reading.admission == Admission::Refused &&
                reading.sent < accepted + fromSeconds(oneBurst * window_))
                reading.admission = Admission::Unknown;
        }
        bursts_ = {expected_.calls()};
    }

private:
    /// A first burst that is short may have met a limit that was partly spent.
    Story storyOf(std::uint32_t capacity) const
    {
        return {.rule = {.capacity = capacity},
                .earlier = capacity - std::min<double>(bursts_.front(), capacity),
                .coarseness = tolerance};
    }

    /// The first burst, less what a bucket of that rate refilled meanwhile, give or take one.
    std::vector<std::uint32_t> bucketSizes(double rate) const
    {
        const auto size = static_cast<std::uint32_t>(
            std::max(std::round(bursts_.front() - rate * firstBurstTime_), 2.0));
        return {size, size + 1, size - 1};
    }

    /// "100/min" says nothing of a bucket's burst.
    std::vector<std::uint32_t> expectedCapacities() const
    {
        if (expected_.limit.statesAlgorithm)
            return {expected_.calls()};
        auto capacities = bucketSizes(expected_.callsPerSecond());
        capacities.insert(capacities.begin(), expected_.calls());
        return capacities;
    }

    bool isOfKindExpected(const LimiterSpec& rule) const
    {
        return expected_.limit.statesAlgorithm
                   ? rule.algorithm == expected_.limit.rule.algorithm
                   : rule.capacity == expected_.calls() || hasRate(rule.algorithm);
    }

    const Expectation& expected_;
    double window_;
    double laterRate_;
    double error_;
    Readings readings_;
    /// How many were accepted before each refusal that ended a burst. Never empty.
    std::vector<std::uint32_t> bursts_;
    double firstBurstTime_ = 0;
};

LimitCheck judgeDescribed(const Expectation& expected, const Survivors& survivors)
{
    const auto windows = windowsOf(survivors);
    auto rule = survivors.front().story.rule;
    const double capacity = rule.capacity;
    const Range rates{capacity / windows.high, capacity / windows.low};
    rule.window = roundestDurationIn(windows);
    rule.rate = roundestRateIn(rates);
    rule.countsRefusals = false;

    LimitCheck check{expected.limit,
                     {},
                     "it allows about " +
                         describeLimit({.rule = rule, .statesAlgorithm = hasRate(rule.algorithm)})};
    auto& all = check.differences;
    if (hasRate(rule.algorithm))
        compare(rates, expected.callsPerSecond(), Difference::Lower, Difference::Higher, all);
    if (!hasRate(rule.algorithm) || (all.empty() && expected.limit.statesAlgorithm))
        compare(Range::exactly(capacity), expected.calls(), Difference::Lower, Difference::Higher,
                all);
    if (!hasRate(rule.algorithm))
        compare(windows, toSeconds(expected.window()), Difference::Shorter, Difference::Longer,
                all);
    const bool isOther =
        expected.limit.statesAlgorithm && rule.algorithm != expected.limit.rule.algorithm;
    if (all.empty())
        all.push_back(isOther ? Difference::OtherAlgorithm : Difference::Unknown);
    return check;
}

/// For a server that no model describes, or that never gave any room back.
LimitCheck judgeByCounts(const Expectation& expected, Trace trace, const Streak& first)
{
    const auto count = [&](Admission admission) {
        return static_cast<double>(
            std::ranges::count(trace.first(first.last), admission, &Observation::admission));
    };
    const double accepted = count(Admission::Accepted);
    LimitCheck check{expected.limit,
                     {},
                     "it refused after " +
                         counted(static_cast<std::uint64_t>(accepted), "request")};
    if (accepted == 0)
        return {expected.limit,
                {Difference::Unknown},
                "it refused at once, so the limit may have been spent before"};
    compare({accepted, accepted + count(Admission::Unknown)}, expected.calls(), Difference::Lower,
            Difference::Higher, check.differences);
    const auto closedFor = trace[first.last].sent - trace.front().sent;
    if (!first.recovery && closedFor > expected.window()) {
        check.differences.push_back(Difference::Longer);
        check.seen += ", and had no room again after " + describeDuration(closedFor);
    } else if (first.recovery) {
        // A first burst that differs may be a bucket's, unless what followed differs too.
        const double rate = rateAfterFirstRefusal(trace);
        if (std::abs(rate / expected.callsPerSecond() - 1) < widestError &&
            check.differences != Differences{Difference::Multiplied})
            check.differences.clear();
        check.seen +=
            fmt::format(" and then allowed {}, as no single limiter would", describeRate({rate}));
    }
    if (check.differences.empty())
        check.differences = {Difference::Unknown};
    return check;
}

LimitCheck judgeUnrefused(const Expectation& expected, Trace trace)
{
    const auto accepted =
        static_cast<std::uint64_t>(std::ranges::count_if(trace, &Observation::accepted));
    const auto time = trace.empty() ? 0s : trace.back().ended - trace.front().sent;
    const double times = static_cast<double>(accepted) /
                         (expected.calls() + expected.callsPerSecond() * toSeconds(time));
    return {expected.limit,
            {times > 2                 ? Difference::Off
             : times > 1 + widestError ? Difference::Higher
                                       : Difference::Unknown},
            fmt::format("it accepted {} in {} and refused none", counted(accepted, "request"),
                        describeDuration(time))};
}

LimitCheck judgeRate(const Expectation& expected, Trace trace)
{
    const auto streaks = streaksOf(trace);
    if (streaks.empty())
        return judgeUnrefused(expected, trace);
    if (!streaks.front().recovery || trace.front().refused())
        return judgeByCounts(expected, trace, streaks.front());

    const auto passing = [&](const LimiterSpec& rule, std::string_view besides) {
        const auto burst =
            hasRate(rule.algorithm) ? ", in bursts of up to " + grouped(rule.capacity) : "";
        return LimitCheck{
            expected.limit,
            {},
            fmt::format("it refused and recovered as that limit would{}{}", burst, besides)};
    };
    Hearing hearing(expected, trace);
    if (const auto rule = hearing.confirmed())
        return passing(*rule, "");
    // A slightly longer window could explain that too, so neither is claimed.
    if (const auto& last = streaks.back(); streaks.size() > 1 && !last.recovery &&
                                           Hearing(expected, trace.first(last.first)).confirmed())
        return {
            expected.limit,
            {Difference::Unknown},
            fmt::format("it kept to that limit for {}, and then refused the rest. If the API has "
                        "a longer limit too, state both",
                        counted(static_cast<std::uint64_t>(
                                    std::ranges::count_if(trace, &Observation::accepted)),
                                "request"))};
    if (const auto survivors = hearing.described(); !survivors.empty())
        return judgeDescribed(expected, survivors);
    hearing.doubtEndsOfBursts();
    // With the ends of its bursts in doubt, a smooth refill can explain a higher limit too.
    if (const auto rule = hearing.confirmed();
        rule && !descriptionOf(rule->algorithm).refillsSmoothly)
        return passing(*rule, ", and a shorter limit refuses too");
    return judgeByCounts(expected, trace, streaks.front());
}

/// The most accepted requests that were under way together, with `travel` off each end of each.
double mostTogether(Trace trace, Duration travel)
{
    std::ptrdiff_t most = 0;
    for (const auto& one : trace) {
        most = std::max(most, std::ranges::count_if(trace, [&](const Observation& other) {
                            return other.accepted() && other.sent <= one.sent &&
                                   one.sent + 2 * travel < other.ended;
                        }));
    }
    return static_cast<double>(most);
}

LimitCheck judgeConcurrency(const Expectation& expected, Trace trace)
{
    // A refusal is all travel. Without one, only requests that took long prove anything.
    constexpr Duration usualTravel = 5ms;
    const bool wasRefused = std::ranges::any_of(trace, &Observation::refused);
    const auto travel =
        wasRefused ? latencyQuantile(trace, Admission::Refused, 0) / 4 : usualTravel;
    const Range together{mostTogether(trace, travel),
                         wasRefused ? mostTogether(trace, 0s) : unbounded};
    LimitCheck check{expected.limit,
                     {},
                     fmt::format("it served {} at once{}", together.low,
                                 wasRefused ? ", and refused more" : " and refused none")};
    compare(together, expected.calls(), Difference::Lower,
            wasRefused ? Difference::Higher : Difference::Off, check.differences);
    if (check.passed() && together.width() > 0)
        check.differences = {Difference::Unknown};
    return check;
}

} // namespace

LimitCheck judge(const Expectation& expected, Trace trace, bool isWhole)
{
    auto check =
        expected.window() > 0s ? judgeRate(expected, trace) : judgeConcurrency(expected, trace);
    const bool sawBothWindows =
        !trace.empty() && trace.back().sent - trace.front().sent >= 2 * expected.window();
    if (check.passed() && !isWhole && !sawBothWindows)
        return {expected.limit, {Difference::Unknown}, "the check ended too soon"};
    return check;
}

} // namespace ratescope
