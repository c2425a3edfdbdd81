#include "core/algorithms/Description.h"
#include "core/algorithms/LimiterModel.h"

namespace ratescope {
namespace {

/// Limits what is in progress. It cannot know when a request will end, so it has no times to give.
class Concurrency final : public LimiterModel<Concurrency> {
public:
    // A refused request is over at once, so counting it would change nothing.
    Concurrency(const LimiterSpec& spec, Duration /*clockOffset*/)
        : LimiterModel({.capacity = spec.capacity})
    {
    }

    double remaining(Instant /*now*/) const override { return std::max(capacity() - active_, 0.0); }
    Duration timeToHold(Instant /*now*/, double /*amount*/) const override { return 0s; }
    void charge(Instant /*now*/, double amount) override { active_ += amount; }
    void release(double amount) override { active_ = std::max(active_ - amount, 0.0); }

private:
    double active_ = 0;
};

/// The share of its work for which a success surely holds a place.
constexpr double surelyHeld = 0.75;
/// A busy machine may hold a request up, before the limiter or after it, for this many times as
/// long as it did any refusal.
constexpr int stallInRefusals = 3;
/// A longer stall may still overfill the places so often, and once more for so many refusals.
constexpr int flukesBesides = 2;
constexpr int refusalsPerFluke = 4;

/// For each accepted request, how many held a place with it, if none was held up beyond `stall`.
std::vector<double> heldTogether(Trace trace, Duration stall)
{
    const auto quickest = latencyQuantile(trace, Admission::Accepted, 0);
    const auto network = networkTimeIn(trace);
    ArrivalTally holding;
    for (const auto& seen : trace) {
        if (!seen.accepted())
            continue;
        const auto late = std::min(seen.latency() - quickest, stall);
        const auto held =
            scaled(network > 0s ? seen.latency() - late - network : quickest, surelyHeld);
        if (late >= held)
            continue;
        holding.earliest.push_back(toSeconds(seen.sent + late));
        holding.latest.push_back(toSeconds(seen.sent + held));
    }
    std::ranges::sort(holding.earliest);
    std::ranges::sort(holding.latest);
    std::vector<double> together{1};
    for (const double taken : holding.earliest)
        together.push_back(holding.maybeBefore(std::nextafter(taken, unbounded)) -
                           holding.surelyBefore(taken));
    return together;
}

Range concurrencyRange(const Evidence& evidence)
{
    // Waiting for a place to come free looks just like a short lock-out.
    if (evidence.reading.locksOut ||
        latencyQuantile(evidence.trace, Admission::Accepted, 0.25) < briefestWork)
        return Range::nothing();

    const auto lead = leadOverAnswers(evidence.trace);
    ArrivalTally open;
    for (const auto& seen : evidence.trace) {
        if (!seen.mayHaveBeenServed())
            continue;
        open.earliest.push_back(toSeconds(seen.sent));
        open.latest.push_back(toSeconds(seen.ended - lead + evidence.reading.clockSlack));
    }
    std::ranges::sort(open.latest);

    Range limit{1, unbounded};
    for (std::size_t i = 0; i < evidence.trace.size(); ++i) {
        const auto& seen = evidence.trace[i];
        const bool stated = evidence.reading.trustsRemaining && seen.remaining;
        if (!seen.refused() && !stated)
            continue;
        const double room = stated ? *seen.remaining : 0;
        const double arrived = toSeconds(evidence.instantOf(evidence.arrivals[i].high));
        limit = {std::max(limit.low, room + 1),
                 std::min(limit.high, room + open.maybeBefore(arrived) -
                                          open.surelyBefore(toSeconds(seen.sent)))};
    }
    const auto stall = stallInRefusals * (latencyQuantile(evidence.trace, Admission::Refused, 1) -
                                          latencyQuantile(evidence.trace, Admission::Refused, 0));
    const auto sure = heldTogether(evidence.trace, stall);
    const auto overfull =
        std::ranges::count_if(sure, [&](double held) { return held > limit.high; });
    const auto refusals = std::ranges::count_if(evidence.trace, &Observation::refused);
    if (overfull > flukesBesides + refusals / refusalsPerFluke)
        return Range::nothing();
    // A stall is supposed only where a refusal shows that there was one.
    const double likely = std::ranges::max(heldTogether(evidence.trace, 0s));
    limit.low = std::max(limit.low, std::min(likely, limit.high));
    return limit;
}

bool narrowConcurrency(Region& region, const Family& /*family*/, const Evidence& evidence)
{
    region.capacity = concurrencyRange(evidence);
    return !region.capacity.empty() && region.capacity.high != unbounded;
}

} // namespace

const Description& concurrencyDescription()
{
    static constexpr std::array variants{Variant{.prior = 0.04}};
    static constexpr Description description{.refill = Refill::OnDeparture,
                                             .variants = variants,
                                             .make = Concurrency::make,
                                             .narrow = narrowConcurrency};
    return description;
}

} // namespace ratescope
