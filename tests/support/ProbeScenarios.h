#pragma once

#include "core/limits/LimitText.h"
#include "core/probe/Answer.h"
#include "tests/support/QuirkyApi.h"

#include <deque>
#include <numeric>

namespace ratescope::test {

// APIs drawn at random for the probe, and the marking of its answers.

inline double logUniform(Random& random, double low, double high)
{
    return low * std::pow(high / low, random.unit());
}

/// Half are as people configure them, and half have no round number at all.
inline Limit anyLimit(Random& random, Range capacities, Range windows)
{
    double capacity = std::floor(logUniform(random, capacities.low, capacities.high + 1));
    double window = logUniform(random, windows.low, windows.high);
    if (random.chance(0.5))
        window = window < 12 ? std::ceil(window - 0.3) : 5 * std::round(window / 5);
    LimiterSpec rule{.algorithm = static_cast<Algorithm>(random.between(0, 4)),
                     .capacity = static_cast<std::uint32_t>(capacity),
                     .rate = {capacity / window},
                     .window = fromSeconds(window),
                     .alignment = random.chance(0.5) ? Alignment::Clock : Alignment::FirstRequest,
                     .countsRefusals = random.chance(0.25)};
    return {rule};
}

inline Limit smallLimit(Random& random)
{
    auto limit = anyLimit(random, {3, 60}, {1, 20});
    limit.rule.countsRefusals = false;
    return limit;
}

/// Over several of the last limit's windows, it allows a third to two thirds as much. A hold of
/// 65 s always exposes it.
inline void addLongerLimit(Quirks& quirks, Random& random, Range windows)
{
    const auto last =
        quirks.moreLimits.empty() ? quirks.limit->rule : quirks.moreLimits.back().rule;
    auto longer = anyLimit(random, {1, 1}, windows);
    const double rate = last.rate.perSecond * random.between(0.25, 0.45);
    longer.rule.capacity = std::max(
        static_cast<std::uint32_t>(rate * toSeconds(longer.rule.window)), 2 * last.capacity);
    longer.rule.rate = {longer.rule.capacity / toSeconds(longer.rule.window)};
    longer.rule.countsRefusals = false;
    quirks.moreLimits.push_back(longer);
    quirks.charging = static_cast<Charging>(random.between(0, 3));
}

inline void addDistance(Quirks& quirks, Random& random)
{
    quirks.distance = fromSeconds(random.between(0.05, 0.3));
    quirks.stalledShare = 0.01;
    quirks.longestStall = 200ms;
}

inline void addStalls(Quirks& quirks, Random& random)
{
    quirks.stalledShare = logUniform(random, 0.02, 0.3);
    quirks.longestStall = fromSeconds(logUniform(random, 0.01, 0.15));
}

inline std::function<bool(Instant, Random&)> undescribedRule(std::uint64_t kind, Random& random)
{
    auto rule = anyLimit(random, {8, 60}, {1, 8}).rule;
    const std::shared_ptr one = makeLimiter(rule, random.between(0s, Duration(1h)));
    const std::shared_ptr other = makeLimiter(rule, random.between(0s, Duration(1h)));
    switch (kind % 5) {
    case 0: // Two replicas behind a balancer that picks at random.
        return
            [=](Instant now, Random& draw) { return (draw.chance(0.5) ? one : other)->admit(now); };
    case 1: // A window that slides in a few segments.
        return [rule, segments = static_cast<int>(random.between(2, 6)),
                log = std::deque<std::int64_t>()](Instant now, Random&) mutable {
            const auto segment = (now.time_since_epoch() + 1234567us) / (rule.window / segments);
            std::erase_if(log, [&](std::int64_t then) { return then <= segment - segments; });
            if (log.size() >= rule.capacity)
                return false;
            log.push_back(segment);
            return true;
        };
    case 2: // Sheds more, the fuller it is.
        return [=](Instant now, Random& draw) {
            return draw.unit() < 2 * one->remaining(now) / rule.capacity && one->admit(now);
        };
    case 3: // Each lock-out is longer than the last.
        return [=, until = Instant{}, length = rule.window](Instant now, Random&) mutable {
            if (now >= until && !one->admit(now))
                until = now + (length = length * 3 / 2);
            return now >= until;
        };
    default: // Another client takes bursts of the same quota.
        return [=, next = Instant{}](Instant now, Random& draw) mutable {
            for (; next <= now; next += scaled(rule.window, draw.between(0.2, 1.0))) {
                for (auto n = draw.between(0, 0.4 * rule.capacity); n >= 1; --n)
                    one->admit(next);
            }
            return one->admit(now);
        };
    }
}

struct ProbeScenario {
    std::string name;
    std::uint64_t cases;
    std::function<void(Quirks&, Random&)> draw;
};

inline const std::vector<ProbeScenario> probeScenarios{
    {"one-limit", 120,
     [](Quirks& q, Random& r) {
         q.limit = anyLimit(r, {1, 500}, {1, 60});
     }},
    {"100-a-minute", 20,
     [](Quirks& q, Random& r) {
         q.limit = anyLimit(r, {100, 100}, {60, 60});
     }},
    {"quick-bucket", 20,
     [](Quirks& q, Random& r) {
         const auto capacity = static_cast<std::uint32_t>(logUniform(r, 5, 40));
         q.limit = Limit{{.capacity = capacity, .rate = {capacity / logUniform(r, 0.4, 2)}}};
     }},
    {"used-before", 40,
     [](Quirks& q, Random& r) {
         q.limit = anyLimit(r, {3, 200}, {1, 30});
         q.spent = static_cast<std::uint32_t>(q.limit->rule.capacity * r.between(0.3, 1.0) + 1);
         q.spentOver = r.chance(0.5) ? q.limit->rule.window : 0s;
     }},
    {"retry-after", 20,
     [](Quirks& q, Random& r) {
         q.limit = anyLimit(r, {2, 200}, {2, 60});
         q.limit->hint = HintStyle::Seconds;
     }},
    {"503", 10,
     [](Quirks& q, Random& r) {
         q.limit = smallLimit(r);
         q.refusalStatus = 503;
     }},
    {"steps", 30,
     [](Quirks& q, Random& r) {
         const auto step = 50ms * static_cast<int>(logUniform(r, 2, 40));
         const double gain = std::floor(logUniform(r, 2, 20));
         q.limit = Limit{{.capacity = static_cast<std::uint32_t>(gain * r.between(1.5, 5)),
                          .rate = {gain / toSeconds(step)},
                          .step = step}};
     }},
    {"lock-out", 30,
     [](Quirks& q, Random& r) {
         q.limit = smallLimit(r);
         q.limit->lockOut =
             1s * static_cast<int>(toSeconds(q.limit->rule.window) * logUniform(r, 0.3, 4) + 1);
     }},
    {"restart", 20,
     [](Quirks& q, Random& r) {
         q.limit = smallLimit(r);
         q.limit->lockOut = q.limit->rule.window;
         q.limit->restarts = true;
     }},
    {"two-limits", 70,
     [](Quirks& q, Random& r) {
         q.limit = anyLimit(r, {4, 20}, {1, 2});
         q.limit->rule.countsRefusals = false;
         addLongerLimit(q, r, {8, 60});
     }},
    {"three-limits", 10,
     [](Quirks& q, Random& r) {
         q.limit = anyLimit(r, {8, 15}, {1, 1});
         q.limit->rule.countsRefusals = false;
         addLongerLimit(q, r, {6, 8});
         addLongerLimit(q, r, {40, 50});
     }},
    {"slow-endpoint", 20,
     [](Quirks& q, Random& r) {
         q.limit = anyLimit(r, {3, 30}, {1, 10});
         q.leastWork = fromSeconds(logUniform(r, 0.2, 1));
         q.mostWork = 3 * q.leastWork;
     }},
    {"concurrency", 10,
     [](Quirks& q, Random& r) {
         q.limit =
             Limit{{Algorithm::Concurrency, static_cast<std::uint32_t>(logUniform(r, 1, 40))}};
         q.leastWork = fromSeconds(logUniform(r, 0.1, 1));
         q.mostWork = scaled(q.leastWork, r.between(1, 2));
     }},
    {"rate-and-concurrency", 20,
     [](Quirks& q, Random& r) {
         const auto places = static_cast<std::uint32_t>(logUniform(r, 2, 10));
         q.limit = Limit{{Algorithm::Concurrency, places}};
         q.leastWork = fromSeconds(logUniform(r, 0.1, 0.3));
         q.mostWork = scaled(q.leastWork, r.between(1, 1.5));
         q.moreLimits = {anyLimit(r, {3.0 * places, 5.0 * places}, {4, 15})};
         q.charging = Charging::Accepted;
     }},
    {"queue", 10,
     [](Quirks& q, Random& r) {
         q.limit = Limit{{.capacity = static_cast<std::uint32_t>(logUniform(r, 5, 30)),
                          .rate = {logUniform(r, 10, 100)}}};
         q.queues = true;
     }},
    {"distant", 30,
     [](Quirks& q, Random& r) {
         q.limit = anyLimit(r, {1, 60}, {1, 10});
         addDistance(q, r);
     }},
    {"busy-machine", 30,
     [](Quirks& q, Random& r) {
         q.limit = smallLimit(r);
         addStalls(q, r);
     }},
    {"hard-concurrency", 20,
     [](Quirks& q, Random& r) {
         q.limit =
             Limit{{Algorithm::Concurrency, static_cast<std::uint32_t>(logUniform(r, 1, 10))}};
         q.leastWork = fromSeconds(logUniform(r, 0.015, 0.3));
         q.mostWork = scaled(q.leastWork, r.between(1, 1.5));
         if (r.chance(0.5))
             return addDistance(q, r);
         addStalls(q, r);
         q.refusalsWork = r.chance(0.5);
     }},
    // As nginx is often set: the whole bucket is back in about the time that a request takes.
    {"like-concurrency", 20,
     [](Quirks& q, Random& r) {
         q.limit = Limit{{.capacity = static_cast<std::uint32_t>(logUniform(r, 1, 12)),
                          .rate = {logUniform(r, 3, 40)}}};
         const auto time = fromSeconds(logUniform(r, 0.015, 0.4));
         q.mostWork = scaled(q.leastWork = time, r.between(1, 2));
         if (r.chance(0.6))
             addDistance(q, r);
         q.queues = r.chance(0.3);
     }},
    {"true-headers", 40,
     [](Quirks& q, Random& r) {
         q.limit = smallLimit(r);
         q.limit->rule.window = std::chrono::ceil<std::chrono::seconds>(q.limit->rule.window);
         q.limit->rule.rate = {q.limit->rule.capacity / toSeconds(q.limit->rule.window)};
         q.limit->hint = r.chance(0.5) ? HintStyle::Ietf : HintStyle::XRateLimit;
         if (r.chance(0.5))
             addDistance(q, r);
         if (r.chance(0.5))
             q.mostWork = 2 * (q.leastWork = fromSeconds(logUniform(r, 0.02, 0.5)));
         if (r.chance(0.5))
             addStalls(q, r);
     }},
    {"no-model", 50,
     [](Quirks& q, Random& r) {
         q.alsoAdmits = undescribedRule(static_cast<std::uint64_t>(r.between(0, 5)), r);
     }},
};

inline Quirks drawCase(const ProbeScenario& scenario, std::uint64_t seed)
{
    Random random(seed, std::reduce(scenario.name.begin(), scenario.name.end(), 0U));
    Quirks quirks;
    scenario.draw(quirks, random);
    if (seed % 2 == 1) {
        quirks.latency = 40ms;
        quirks.jitter = 15ms;
        quirks.errorShare = 0.01;
    }
    return quirks;
}

inline Limits limitsOf(const Quirks& quirks)
{
    auto limits = quirks.moreLimits;
    if (quirks.limit)
        limits.insert(limits.begin(), *quirks.limit);
    return limits;
}

/// The defaults, raised only for a limit that is too large, too fast or too long for them.
inline ProbeSettings budgetsFor(const Quirks& quirks)
{
    ProbeSettings budgets;
    for (const auto& limit : limitsOf(quirks)) {
        budgets.maxRequests = std::max(budgets.maxRequests, 12 * limit.rule.capacity);
        budgets.maxRate =
            std::max(budgets.maxRate, {5 * sustainedRate(limit.rule).value_or(Rate{}).perSecond});
        budgets.maxTime =
            std::max(budgets.maxTime, 15 * (refillTime(limit.rule) + limit.lockOut.value_or(0s)));
    }
    return budgets;
}

struct Marks {
    /// Every limit, with its habits.
    bool named = false;
    /// The sustained rate is within 3%.
    bool close = false;
    /// The verdict is `limited`, yet it names a limit that is not there, or an interval misses.
    bool wrong = false;
};

inline bool isThere(const ProbedLimit& found, const Limit& truth)
{
    const auto& rule = truth.rule;
    const auto rate = sustainedRate(rule);
    // With room for one request, several algorithms are the same rule.
    return (found.limit.rule.algorithm == rule.algorithm || rule.capacity == 1 ||
            !found.limit.statesAlgorithm) &&
           found.capacity.holds(rule.capacity) && (!rate || found.rate.holds(rate->perSecond)) &&
           (found.lockOut.empty() || found.lockOut.holds(toSeconds(truth.lockOut.value_or(0s))));
}

inline Marks marksFor(const Quirks& quirks, const ProbeResult& result)
{
    if (result.verdict != ProbeVerdict::Limited)
        return {.wrong = result.verdict == ProbeVerdict::NoneFound};
    const auto truth = limitsOf(quirks);
    Marks marks{.named = true, .wrong = truth.empty()};
    double rate = unbounded;
    for (const auto& limit : truth) {
        rate = std::min(rate, sustainedRate(limit.rule).value_or(Rate{unbounded}).perSecond);
        marks.named &= std::ranges::any_of(result.limits, [&](const ProbedLimit& found) {
            return isThere(found, limit) && found.limit.restarts == limit.restarts &&
                   found.lockOut.empty() != limit.lockOut.has_value() &&
                   found.step.empty() != limit.rule.step.has_value();
        });
    }
    for (const auto& found : result.limits)
        marks.wrong |=
            std::ranges::none_of(truth, [&](const Limit& l) { return isThere(found, l); });
    const auto sustained = sustainedRateOf(result);
    marks.wrong |= sustained ? !sustained->range.holds(rate) : rate < unbounded;
    marks.close = sustained ? std::abs(sustained->estimate / rate - 1) <= 0.03 : rate == unbounded;
    return marks;
}

} // namespace ratescope::test
