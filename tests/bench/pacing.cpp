// `learned` beside `aws-adaptive` on simulated limiters.
// usage: bench_pacing [FIRST_SEED [CASES [SUITE]]]; naming a suite also prints each case, and a
// single case also prints its attempts.

#include "core/limits/LimitText.h"
#include "core/sim/BestPossible.h"
#include "tests/support/pacing/BusyApi.h"
#include "tests/support/pacing/PacedJob.h"

#include <fmt/format.h>

using namespace ratescope;
using namespace ratescope::test;

namespace {

struct Case {
    BusyWorld world;
    Traffic traffic;
    /// In seconds. Zero leaves it to bestPossibleTime().
    double best = 0;
};

double logBetween(Random& random, double low, double high)
{
    return std::exp(random.between(std::log(low), std::log(high)));
}

template <class Value>
Value oneOf(Random& random, std::initializer_list<Value> values)
{
    return values.begin()[static_cast<std::size_t>(random.unit() * values.size())];
}

double rateOf(const Case& c)
{
    return sustainedRate(c.world.api.limit.rule).value_or(Rate{}).perSecond;
}

/// Models of the six real limiters, with the job they are measured on.
Case modelOfReal(Random&, std::uint64_t index)
{
    constexpr std::array specs{"token-bucket:rate=20/s,capacity=11",
                               "token-bucket:rate=20/s,capacity=10,hint=milliseconds",
                               "fixed-window:limit=40,window=2s,hint=ietf",
                               "fixed-window:limit=40,window=2s",
                               "sliding-log:limit=40,window=2s",
                               "sliding-counter:limit=40,window=2s,count-refusals"};
    return {{.api = {.limit = parseLimit(specs[index % specs.size()]),
                     .latency = 1ms,
                     .latencyJitter = 500us}},
            {.calls = 400, .concurrency = 16}};
}

Case loaded(Random& random, std::uint64_t index)
{
    auto c = modelOfReal(random, index);
    c.world.api.latency = 4ms;
    c.world.api.latencyJitter = 3ms;
    c.world.stall = 20ms;
    return c;
}

Case alone(Random& random, std::uint64_t)
{
    const double window = random.chance(0.5) ? oneOf(random, {1.0, 2.0, 5.0, 10.0, 30.0, 60.0})
                                             : logBetween(random, 0.5, 60);
    const auto capacity = static_cast<std::uint32_t>(logBetween(random, 5, 200));
    const auto latency = fromSeconds(logBetween(random, 0.002, 0.3));
    const LimiterSpec spec{
        .algorithm = oneOf(random, {Algorithm::TokenBucket, Algorithm::FixedWindow,
                                    Algorithm::SlidingLog, Algorithm::SlidingCounter}),
        .capacity = capacity,
        .rate = {capacity / window},
        .window = fromSeconds(window),
        .alignment = oneOf(random, {Alignment::FirstRequest, Alignment::Clock}),
        .countsRefusals = random.chance(0.25),
    };
    const auto hint = oneOf(random, {HintStyle::None, HintStyle::None, HintStyle::Seconds});
    return {{.api = {.limit = {spec, hint},
                     .latency = latency,
                     .latencyJitter = scaled(latency, random.between(0.0, 0.5))}},
            {.calls = std::max(400U, 10 * capacity), .concurrency = oneOf(random, {4U, 16U, 64U})}};
}

Case withHeaders(Random& random, std::uint64_t index)
{
    auto c = alone(random, index);
    c.world.api.limit.hint = oneOf(random, {HintStyle::Ietf, HintStyle::XRateLimit});
    return c;
}

Case withStrangers(Random& random, std::uint64_t index)
{
    auto c = random.chance(0.3) ? withHeaders(random, index) : alone(random, index);
    c.world.strangers = rateOf(c) * random.between(0.1, 0.5);
    c.best = (c.traffic.calls - c.world.api.limit.rule.capacity) / (rateOf(c) - c.world.strangers);
    return c;
}

Case withRivals(Random& random, std::uint64_t index)
{
    auto c = random.chance(0.3) ? withHeaders(random, index) : alone(random, index);
    c.world.clients = oneOf(random, {2U, 3U, 4U});
    return c;
}

Case changing(Random& random, std::uint64_t index)
{
    auto c = alone(random, index);
    const double factor = oneOf(random, {0.4, 0.7, 1.5, 2.5});
    const double capacity = c.world.api.limit.rule.capacity;
    const double before = c.traffic.calls;
    c.traffic.calls *= 4;
    c.world.changesAt = Instant{fromSeconds((before - capacity) / rateOf(c))};
    auto& spec = (c.world.changed = c.world.api).limit.rule;
    spec.capacity = static_cast<std::uint32_t>(capacity * factor);
    spec.rate.perSecond *= spec.capacity / capacity;
    c.best = toSeconds(c.world.changesAt) + (3 * before - spec.capacity) / spec.rate.perSecond;
    return c;
}

Case limitedInFlight(Random& random, std::uint64_t index)
{
    auto c = alone(random, index);
    c.world.api.limit.rule = {.algorithm = Algorithm::Concurrency,
                              .capacity = static_cast<std::uint32_t>(logBetween(random, 2, 12))};
    c.traffic = {.calls = 2000, .concurrency = 16};
    // A client cannot see for what part of its latency a request holds its place.
    c.best = toSeconds(c.world.api.latency) * c.traffic.calls / c.world.api.limit.rule.capacity;
    return c;
}

Case unlimited(Random& random, std::uint64_t index)
{
    auto c = alone(random, index);
    c.world.api.limited = false;
    c.traffic = {.calls = 10'000, .concurrency = oneOf(random, {1U, 4U, 16U, 64U, 256U})};
    c.best = runIn(c.world, c.traffic, {}, index).seconds;
    return c;
}

double bestSeconds(const Case& c, std::uint64_t seed)
{
    const Profile profile{.traffic = c.traffic, .simulation = {.clients = c.world.clients}};
    const double alone = toSeconds(bestPossibleTime(profile, c.world.api, seed).value_or(0s));
    if (c.best == 0)
        return alone;
    const double unhindered =
        toSeconds(c.world.api.latency) * c.traffic.calls / c.traffic.concurrency;
    return c.world.api.limited ? std::max(c.best, unhindered) : c.best;
}

/// One policy on one case.
struct Result {
    std::uint64_t lost = 0;
    std::uint64_t refusals = 0;
    double excess = 0;
    std::string label;
    std::vector<Attempt> attempts;
};

/// A line for each run of attempts that left close together and fared alike.
void printAttempts(std::vector<Attempt> attempts)
{
    std::ranges::stable_sort(attempts, {}, &Attempt::sent);
    const auto close = (attempts.back().sent - attempts.front().sent) / std::ssize(attempts) * 3;
    for (auto first = attempts.begin(); first != attempts.end();) {
        auto last = std::adjacent_find(first, attempts.end(), [&](const auto& a, const auto& b) {
            return a.status != b.status || b.sent - a.sent > close;
        });
        last -= last == attempts.end() ? 1 : 0;
        fmt::print("{:.3f} to {:.3f} s: {} x {}\n", toSeconds(first->sent), toSeconds(last->sent),
                   last - first + 1, first->status);
        first = last + 1;
    }
}

using Trial = Result (*)(const Policy&, std::uint64_t seed);

template <Case (*make)(Random&, std::uint64_t)>
Result oneLimit(const Policy& policy, std::uint64_t seed)
{
    Random random(seed, 7);
    const auto c = make(random, seed);
    const auto result = runIn(c.world, c.traffic, policy, seed);
    return {result.lost, result.refusals, result.seconds / bestSeconds(c, seed) - 1,
            fmt::format("{} {:.0f}ms x{}", formatLimit(c.world.api.limit),
                        toMilliseconds(c.world.api.latency), c.traffic.concurrency),
            result.attempts};
}

/// Whole seconds, but for one in five.
double drawWindow(Random& random, double low, double high)
{
    const double window = logBetween(random, low, high);
    return random.chance(0.2) ? std::round(window * 10) / 10 : std::round(window);
}

std::string drawRule(Random& random, double count, double window)
{
    const auto* form = oneOf(
        random,
        {"token-bucket:capacity={0},rate={2:.4f}/s", "token-bucket:capacity={0},rate={2:.4f}/s",
         "fixed-window:limit={0},window={1}s", "fixed-window:limit={0},window={1}s,align=clock",
         "sliding-log:limit={0},window={1}s", "sliding-counter:limit={0},window={1}s"});
    return fmt::format(fmt::runtime(form), std::lround(count), window, std::round(count) / window);
}

/// `capacity` is the calls in the longest window.
PacedSetup jobOn(std::string limits, double capacity, Random& random)
{
    const auto calls = std::max(capacity * random.between(4.2, 8.0), 150.0);
    return {.limits = std::move(limits),
            .traffic = {.calls = static_cast<std::uint32_t>(calls), .concurrency = 16},
            .latency = fromSeconds(logBetween(random, 0.001, 0.05)),
            .travel = 1ms};
}

PacedSetup perSecondAndLonger(Random& random, std::uint64_t seed)
{
    const bool minute = seed % 2 == 0;
    auto job = jobOn(minute ? "10/s; 100/min" : "10/s; 60/20s", 1, random);
    job.traffic.calls = minute ? 400 : 240;
    return job;
}

PacedSetup stacked(Random& random, std::uint64_t /*seed*/)
{
    const double quick = logBetween(random, 5, 40);
    const double window = drawWindow(random, 3, 60);
    const double count = quick * logBetween(random, 1.5, std::min(0.7 * window, 12.0));
    const auto first = drawRule(random, quick, 1);
    return jobOn(first + "; " + drawRule(random, count, window), count, random);
}

/// Two windows in a chain of middlewares, as in limiters.py, for a job of just over four windows.
PacedSetup chained(Random& random, std::uint64_t /*seed*/)
{
    const double quick = std::round(random.between(6.0, 25.0));
    const double window = oneOf(random, {4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 15.0, 20.0});
    const double count =
        std::max(2 * quick + 1, std::round(quick * window * random.between(0.35, 0.65)));
    const auto* algorithm = oneOf(random, {"fixed-window", "fixed-window", "sliding-log"});
    const auto* habit = algorithm[0] == 'f' && random.chance(0.4) ? "count-refusals,charge=always"
                                                                  : "charge=reached";
    const double calls = std::max(20 / window, 4.0) * count * random.between(1.05, 1.2);
    return {.limits = fmt::format("{0}:limit={2},window=1s,{1}; {0}:limit={3},window={4}s,{1}",
                                  algorithm, habit, quick, count, window),
            .traffic = {.calls = static_cast<std::uint32_t>(calls), .concurrency = 16},
            .latency = fromSeconds(logBetween(random, 0.0005, 0.004)),
            .travel = 2ms};
}

/// As nginx's two zones in limiters.py.
PacedSetup twoBuckets(Random& random, std::uint64_t /*seed*/)
{
    const auto whole = [&](double low, double high) {
        return std::round(random.between(low, high));
    };
    const std::array numbers{whole(25, 40), whole(8, 16), whole(5, 10), whole(40, 70)};
    return {.limits = fmt::format(
                "token-bucket:rate={}/s,capacity={}; token-bucket:rate={}/s,capacity={}",
                numbers[0], numbers[1], numbers[2], numbers[3]),
            .traffic = {.calls = static_cast<std::uint32_t>(4.5 * numbers[3]), .concurrency = 16},
            .latency = 1ms,
            .travel = 1ms};
}

PacedSetup stepped(Random& random, std::uint64_t /*seed*/)
{
    const double step = oneOf(random, {0.1, 0.2, 0.25, 0.4, 0.5, 1.0, 2.0, 3.0});
    const double size = std::round(logBetween(random, 2, 20));
    const double capacity = std::round(size * logBetween(random, 1, 5));
    return jobOn(
        fmt::format("token-bucket:rate={:.4f}/s,capacity={},step={}s", size / step, capacity, step),
        2 * capacity, random);
}

PacedSetup hiddenCosts(Random& random, std::uint64_t seed)
{
    constexpr double meanCost = 550;
    const double count = logBetween(random, 15, 150);
    const double window = drawWindow(random, 2, 60);
    auto job = jobOn(drawRule(random, meanCost * count, window) + ",unit=tokens", count, random);
    job.demands = tenfoldCosts(100, seed);
    return job;
}

PacedSetup advertisedCosts(Random& random, std::uint64_t seed)
{
    auto job = hiddenCosts(random, seed);
    const std::string hint = oneOf(random, {",hint=ietf", ",hint=x-ratelimit"});
    job.limits += hint + "; 200/s" + hint;
    return job;
}

PacedSetup lockingOut(Random& random, std::uint64_t /*seed*/)
{
    const double count = logBetween(random, 8, 50);
    const double window = oneOf(random, {1.0, 1.0, 2.0, 3.0, 5.0});
    const double lockOut = oneOf(random, {7.0, 10.0, 10.0, 30.0, 60.0});
    const auto* habit = oneOf(random, {"", "", ",hint=seconds", ",restart"});
    return jobOn(fmt::format("{},lock-out={}s{}", drawRule(random, count, window), lockOut, habit),
                 5 * count, random);
}

/// Runs of refusals that lasted longer than the limit's window.
std::uint64_t lockOutsIn(const PacedJob& job)
{
    std::uint64_t count = 0;
    auto since = never;
    for (const auto& attempt : job.run.attempts) {
        if (attempt.outcome == Outcome::Throttled) {
            count += since == never ? 1 : 0;
            since = std::min(since, attempt.ended());
        } else if (attempt.sent > since) {
            since = never;
        }
    }
    return count;
}

template <PacedSetup (*make)(Random&, std::uint64_t)>
Result severalLimits(const Policy& policy, std::uint64_t seed)
{
    Random random(seed, 7);
    auto setup = make(random, seed);
    setup.policy = policy;
    setup.seed = seed;
    const PacedJob job(setup);
    return {setup.traffic.calls - job.run.progress.succeeded,
            make == lockingOut ? lockOutsIn(job) : static_cast<std::uint64_t>(job.refusals()),
            job.overBest(),
            fmt::format("{} {:.0f}ms, {} calls in {:.1f}s", setup.limits,
                        toMilliseconds(setup.latency), setup.traffic.calls, job.seconds()),
            job.run.attempts};
}

struct Tally {
    std::uint64_t lost = 0;
    std::uint64_t refusals = 0;
    std::vector<double> excess;

    std::string text()
    {
        std::ranges::sort(excess);
        double sum = 0;
        for (const double value : excess)
            sum += value;
        return fmt::format("{:5} {:7} {:+7.1f}% {:+7.1f}% {:+7.1f}% {:5}", lost, refusals,
                           100 * sum / static_cast<double>(excess.size()),
                           100 * excess[excess.size() / 2], 100 * excess.back(),
                           excess.end() - std::ranges::upper_bound(excess, 0.1));
    }
};

constexpr std::array<std::pair<std::string_view, Trial>, 17> suites{{
    {"six", oneLimit<modelOfReal>},
    {"loaded", oneLimit<loaded>},
    {"alone", oneLimit<alone>},
    {"headers", oneLimit<withHeaders>},
    {"strangers", oneLimit<withStrangers>},
    {"rivals", oneLimit<withRivals>},
    {"changing", oneLimit<changing>},
    {"in-flight", oneLimit<limitedInFlight>},
    {"unlimited", oneLimit<unlimited>},
    {"10/s+more", severalLimits<perSecondAndLonger>},
    {"stacked", severalLimits<stacked>},
    {"chained", severalLimits<chained>},
    {"buckets", severalLimits<twoBuckets>},
    {"stepped", severalLimits<stepped>},
    {"costs", severalLimits<hiddenCosts>},
    {"quotas", severalLimits<advertisedCosts>},
    {"lock-outs", severalLimits<lockingOut>},
}};

} // namespace

int main(int argc, char** argv)
{
    const std::uint64_t first = argc > 1 ? std::stoull(argv[1]) : 1;
    const std::uint64_t cases = argc > 2 ? std::stoull(argv[2]) : 60;
    const std::string_view only = argc > 3 ? argv[3] : "";
    auto adaptive = presetNamed("aws-adaptive").policy;
    adaptive.attempts = 10;
    adaptive.retryBudget.reset();
    const std::array policies{presetNamed("learned").policy, adaptive};

    constexpr auto columns = " lost    429s     mean   median    worst  >10%";
    fmt::print("{:10} {:46} | aws-adaptive, 10 attempts\n{:10} {} | {}\n", "", "learned", "",
               columns, columns);
    for (const auto& [name, trial] : suites) {
        if (!only.empty() && name != only)
            continue;
        std::array<Tally, 2> tallies;
        for (auto seed = first; seed < first + cases; ++seed) {
            std::string line;
            std::array<std::string, 2> labels;
            for (std::size_t side = 0; side < policies.size(); ++side) {
                const auto [lost, refusals, excess, label, attempts] = trial(policies[side], seed);
                if (cases == 1 && side == 0)
                    printAttempts(attempts);
                tallies[side].lost += lost;
                tallies[side].refusals += refusals;
                tallies[side].excess.push_back(excess);
                line += fmt::format("{:3} {:4} {:+5.0f}% |", lost, refusals, 100 * excess);
                labels[side] = label;
            }
            if (!only.empty())
                fmt::print("{} {} {}\n", line, seed, labels[0]);
        }
        fmt::print("{:10} {} | {}\n", name, tallies[0].text(), tallies[1].text());
    }
}
