#include "core/probe/diagnosis/Leeway.h"

#include "core/algorithms/Description.h"
#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// A few unlikely candidates are very slow, and keeping under those too would hide any other limit.
constexpr double shareOfCandidatesKept = 0.75;
/// The candidates are a sample, which stops short of the slowest that fits.
constexpr double beyondCandidates = 1.06;
/// Arrivals are allowed to be later than this share of the answers were.
constexpr double usualDelays = 0.9;
/// A few refusals show only a part of the jitter.
constexpr int jitterInRefusals = 2;

/// A counter's last window fades during the next, and a bucket's debt can be a second bucketful.
bool remembersTwoWindows(const LimiterSpec& rule)
{
    const auto& description = descriptionOf(rule.algorithm);
    return description.refillsSmoothly && (description.hasBoundaries || rule.countsRefusals);
}

SureRoom sureRoomFor(const LimiterSpec& rule, double calls, Duration window)
{
    const auto whole = std::max(1U, static_cast<std::uint32_t>(calls));
    return {whole, remembersTwoWindows(rule) ? 2 * window : window, window};
}

/// The most that `valueOf` gives for all but the least likely limiters.
template <class ValueOf>
double usualMost(std::span<const Candidate> candidates, ValueOf valueOf)
{
    std::vector<std::pair<double, double>> values;
    double left = 0;
    for (const auto& candidate : candidates) {
        left += shareOfCandidatesKept * candidate.weight();
        for (const auto& hypothesis : candidate.hypotheses)
            values.emplace_back(valueOf(hypothesis.spec), hypothesis.weight);
    }
    std::ranges::sort(values);
    return std::find_if(values.begin(), values.end() - 1,
                        [&](const auto& value) { return (left -= value.second) <= 0; })
        ->first;
}

/// No limiter remembers a call for longer than its memory, however many came.
Instant evenlyOverAt(Instant before, Instant sent, Duration gap, Duration memory)
{
    return std::min(std::max(before, sent) + gap, sent + memory);
}

} // namespace

SureRoom sureRoomOf(const ProbedLimit& known)
{
    const auto& rule = known.limit.rule;
    const double calls = std::max(1.0, std::floor(known.capacity.low / known.costPerCall));
    if (limitsConcurrency(rule.algorithm))
        return sureRoomFor(rule, calls, 0s);
    if (hasWindow(rule.algorithm))
        return sureRoomFor(rule, calls, fromSeconds(known.window.high));
    // Only whole steps count, and the first may be nearly a step away.
    const double refill = calls * known.costPerCall / known.rate.low;
    auto room = sureRoomFor(rule, calls, fromSeconds(refill));
    room.memory += known.step.empty() ? 0s : fromSeconds(known.step.high);
    return room;
}

SureRoom sureRoomOf(std::span<const Candidate> candidates)
{
    if (limitsConcurrency(candidates.back().algorithm))
        return sureRoomFor(candidates.back().best.spec, candidates.back().capacity.low, 0s);
    const auto& likeliest = *std::ranges::max_element(candidates, {}, &Candidate::weight);
    const double calls =
        -usualMost(candidates, [](const LimiterSpec& spec) { return -1.0 * spec.capacity; });
    const double seconds = usualMost(candidates, [&](const LimiterSpec& spec) {
        const bool scales = hasRate(spec.algorithm) || spec.capacity < calls;
        return toSeconds(refillTime(spec)) * (scales ? calls / spec.capacity : 1);
    });
    return sureRoomFor(likeliest.best.spec, calls, fromSeconds(beyondCandidates * seconds));
}

std::vector<Observation> blamedBeyond(std::span<const SureRoom> others, Trace trace)
{
    const auto travel = longestTravelIn(trace);
    const auto network = latencyQuantile(trace, Admission::Refused, 0);
    const auto latestArrival = [&](const Observation& seen) {
        return seen.sent + std::min(seen.latency(), travel) - network;
    };
    const auto wasFull = [&](const SureRoom& limit, const Observation& refusal) {
        const auto counts = [&](const Observation& seen) {
            if (seen.sent > latestArrival(refusal))
                return false;
            return limit.memory > 0s ? latestArrival(seen) + limit.memory > refusal.sent
                                     : seen.ended + serverLag > refusal.sent;
        };
        // The refusal itself is among them.
        return std::ranges::count_if(trace, counts) > limit.calls;
    };
    std::vector<Observation> blamed(trace.begin(), trace.end());
    for (const auto& limit : others) {
        Instant evenAt;
        for (auto& seen : blamed) {
            // Counting goes by when requests can have arrived, so it is preferred where it will do.
            const bool wasEven = limit.memory > limit.window && evenAt <= seen.sent;
            if (seen.refused() && !wasEven && wasFull(limit, seen))
                seen.excuse();
            evenAt = evenlyOverAt(evenAt, seen.sent, limit.window / limit.calls, limit.memory);
        }
    }
    return blamed;
}

Leeway::Leeway(std::span<const SureRoom> limits, Trace trace, Delays delays)
{
    for (const auto& limit : limits) {
        if (limit.memory > 0s) {
            timed_.push_back({limit});
            kept_ = std::max<std::size_t>(kept_, limit.calls);
        } else {
            mostInFlight_ = std::min(mostInFlight_.value_or(limit.calls), limit.calls);
        }
    }
    const auto variationOf = [&](Admission admission) {
        return latencyQuantile(trace, admission, delays == Delays::All ? 1 : usualDelays) -
               latencyQuantile(trace, admission, 0);
    };
    jitter_ = std::min(variationOf(Admission::Accepted), longestTravelIn(trace));
    // Refusals skip the work and any queue, so they vary by the network's delays alone.
    if (delays == Delays::Usual && latencyFloor(trace, Admission::Refused) > 0s)
        jitter_ = std::min(jitter_, jitterInRefusals * variationOf(Admission::Refused));
    jitter_ += serverLag;
    for (const auto& seen : trace)
        handleSent(seen.sent);
}

Duration Leeway::gapOf(const SureRoom& limit) const
{
    return (limit.window + jitter_) / limit.calls + 1us;
}

Instant Leeway::hasRoomAt(const SureRoom& limit, std::uint32_t calls) const
{
    const std::size_t mayStay = limit.calls - std::min(calls, limit.calls);
    return sent_.size() > mayStay ? sent_[sent_.size() - 1 - mayStay] + limit.memory + jitter_
                                  : Instant{};
}

Instant Leeway::opensAt(std::uint32_t calls) const
{
    Instant opens;
    for (const auto& [limit, evenAt] : timed_)
        opens = std::max(opens, std::min(hasRoomAt(limit, calls), calls == 1 ? evenAt : never));
    return opens;
}

Instant Leeway::opensForPace() const
{
    Instant opens;
    for (const auto& timed : timed_)
        opens = std::max(opens, timed.evenAt);
    return opens;
}

Duration Leeway::steadyGap() const
{
    Duration gap{};
    for (const auto& timed : timed_)
        gap = std::max(gap, gapOf(timed.room));
    return gap;
}

void Leeway::handleSent(Instant now)
{
    if (timed_.empty())
        return;
    for (auto& [limit, evenAt] : timed_)
        evenAt = evenlyOverAt(evenAt, now, gapOf(limit), limit.memory + jitter_);
    if (sent_.size() >= kept_)
        sent_.erase(sent_.begin());
    sent_.push_back(now);
}

} // namespace ratescope
