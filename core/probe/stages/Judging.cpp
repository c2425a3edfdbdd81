#include "core/probe/stages/Judging.h"

#include "core/algorithms/Description.h"
#include "core/base/Units.h"
#include "core/probe/diagnosis/Places.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Queueing.h"
#include "core/probe/diagnosis/Rounding.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/stages/StatedFit.h"

#include <fmt/format.h>

namespace ratescope {
namespace {

/// Of the four crowds that are judged. One may have been held up on its way.
constexpr int lateRefusalsToPass = 3;
/// Requests within this share of the window are one burst.
constexpr double oneBurst = 0.02;

/// In calls a second. The trace has a refusal.
double rateAfterFirstRefusal(Trace trace)
{
    const Trace later(std::ranges::find_if(trace, &Observation::refused), trace.end());
    const auto time = std::max<Duration>(later.back().ended - later.front().sent, 1ms);
    return static_cast<double>(std::ranges::count_if(later, &Observation::accepted)) /
           toSeconds(time);
}

/// Takes a refusal just after an acceptance for that of a shorter limit, which was not stated.
std::vector<Observation> withEndsOfBurstsInDoubt(Trace trace, Duration window)
{
    std::vector doubted(trace.begin(), trace.end());
    Instant accepted{-forever};
    for (auto& seen : doubted) {
        accepted = seen.accepted() ? seen.ended : accepted;
        if (seen.refused() && seen.sent < accepted + scaled(window, oneBurst))
            seen.admission = Admission::Unknown;
    }
    return doubted;
}

/// For a server that no model describes, or that never gave any room back.
LimitCheck judgeByCounts(const Expectation& expected, Trace trace, const Streak& first)
{
    const auto count = [&](Admission admission) {
        return static_cast<double>(
            std::ranges::count(trace.first(first.recovery.value_or(trace.size())), admission,
                               &Observation::admission));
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
        // A first burst that is small may be a bucket's, and so may one that is a little large.
        const double rate = rateAfterFirstRefusal(trace);
        if (rate < (1 + widestError) * expected.callsPerSecond() &&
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

/// A queue shows its rate by when it answers, and is a bucket by what it accepts.
LimitCheck judgeQueue(const Expectation& expected, Trace trace, Range rate)
{
    LimitCheck check{
        expected.limit, {}, "it queues requests, and serves " + describeRate(roundestRateIn(rate))};
    compare(rate, expected.callsPerSecond(), Difference::Lower, Difference::Higher,
            check.differences);
    if (!check.passed())
        return check;
    const auto& stated = expected.limit;
    const auto buckets =
        stated.statesAlgorithm ? limitersBehind(expected, trace) : std::vector<Candidate>();
    if (stated.statesAlgorithm && !hasRate(stated.rule.algorithm))
        check.differences = {Difference::OtherAlgorithm};
    else if (spreadOf(rate) > widestError / 2 || (stated.statesAlgorithm && buckets.empty()))
        check.differences = {Difference::Unknown};
    else if (stated.statesAlgorithm)
        compare(buckets.front().capacity, expected.calls(), Difference::Lower, Difference::Higher,
                check.differences);
    return check;
}

LimitCheck judgeRate(const Expectation& expected, Trace trace)
{
    if (const auto queueing = findQueueing(trace); queueing && !queueing->maybeJustBusy)
        return judgeQueue(expected, trace, queueing->rate);
    const auto streaks = streaksOf(trace);
    if (streaks.empty())
        return judgeUnrefused(expected, trace);
    if (!streaks.front().recovery || trace.front().refused())
        return judgeByCounts(expected, trace, streaks.front());

    const auto judged = [&](Trace part, Start start = Start::Fresh) -> std::optional<LimitCheck> {
        const auto candidates = limitersBehind(expected, part, start);
        return candidates.empty() ? std::nullopt
                                  : std::optional(judgeAmong(candidates, expected, part));
    };
    const auto passes = [](const std::optional<LimitCheck>& check) {
        return check && check->passed();
    };
    const auto whole = judged(trace);
    if (passes(whole))
        return *whole;
    // A first burst that is short may follow a health check, say. The next window decides.
    const auto acceptedUntil = [&](std::size_t streak) {
        const auto end = streak < streaks.size() ? streaks[streak].recovery : std::nullopt;
        return std::ranges::count_if(trace.first(end.value_or(trace.size())),
                                     &Observation::accepted);
    };
    const bool secondWasLarger =
        expected.shorter.empty() && acceptedUntil(1) > 2 * acceptedUntil(0);
    if (acceptedUntil(0) < expected.calls() || secondWasLarger) {
        if (const auto used = judged(trace, Start::PartlySpent);
            passes(used) || (used && secondWasLarger))
            return *used;
    }
    // A slightly longer window could explain that too, so neither is claimed.
    if (const auto& last = streaks.back();
        streaks.size() > 1 && !last.recovery && passes(judged(trace.first(last.first))))
        return {
            expected.limit,
            {Difference::Unknown},
            fmt::format("it kept to that limit for {}, and then refused the rest. If the API has "
                        "a longer limit too, state both",
                        counted(static_cast<std::uint64_t>(
                                    std::ranges::count_if(trace, &Observation::accepted)),
                                "request"))};
    if (whole)
        return *whole;
    // With the ends of its bursts in doubt, a smooth refill can explain a higher limit too.
    const auto doubted = withEndsOfBurstsInDoubt(trace, expected.window());
    auto windows = limitersBehind(expected, doubted);
    std::erase_if(windows,
                  [](const Candidate& c) { return descriptionOf(c.algorithm).refillsSmoothly; });
    if (!windows.empty()) {
        if (auto check = judgeAmong(windows, expected, doubted); check.passed()) {
            check.seen += ", and a shorter limit refuses too";
            return check;
        }
    }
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

LimitCheck judgeUnrefusedCrowd(const Expectation& expected, Trace trace)
{
    // Without a refusal to show the travel, only requests that took long prove anything.
    constexpr Duration usualTravel = 5ms;
    const double together = mostTogether(trace, usualTravel);
    return {expected.limit,
            {together > expected.calls() ? Difference::Off : Difference::Unknown},
            fmt::format("it served {} at once and refused none", together)};
}

LimitCheck judgeConcurrency(const Expectation& expected, Trace trace)
{
    if (std::ranges::none_of(trace, &Observation::refused))
        return judgeUnrefusedCrowd(expected, trace);
    const auto algorithm = expected.limit.rule.algorithm;
    Region region;
    if (!descriptionOf(algorithm).narrow(region, {algorithm}, Evidence(trace, {})) ||
        proofOfPlaces(trace, static_cast<std::size_t>(region.capacity.high)) < lateRefusalsToPass)
        return {expected.limit,
                {Difference::Unknown},
                "its refusals did not follow the number of requests under way"};
    const auto places = region.capacity;
    LimitCheck check{
        expected.limit, {}, fmt::format("it served {} at once, and refused more", places.low)};
    compare(places, expected.calls(), Difference::Lower, Difference::Higher, check.differences);
    if (check.passed() && places.width() > 0)
        check.differences = {Difference::Unknown};
    return check;
}

} // namespace

LimitCheck judge(const Expectation& expected, Trace trace, bool isWhole)
{
    auto check = expected.window() > 0s ? judgeRate(expected, blamedBeyond(expected.shorter, trace))
                                        : judgeConcurrency(expected, trace);
    const bool sawBothWindows =
        !trace.empty() && trace.back().sent - trace.front().sent >= 2 * expected.window();
    if (check.passed() && !isWhole && !sawBothWindows)
        return {expected.limit, {Difference::Unknown}, "the check ended too soon"};
    return check;
}

} // namespace ratescope
