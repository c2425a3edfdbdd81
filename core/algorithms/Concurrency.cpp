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

/// Requests that are over sooner overlap only by accident.
constexpr Duration briefestWork = 4ms;
/// Refusals that take less than this share of a success's time show the network's part of it.
constexpr double quickRefusal = 0.75;
/// The share of a success's time for which it surely holds a place: of the time beyond the
/// network's where that is known, and else of the quickest success's.
constexpr double surelyHeldOfWork = 0.75;
constexpr double surelyHeldOfLatency = 0.25;

/// The most accepted requests that surely held a place together.
int mostHeldTogether(Trace trace)
{
    const double quickest = toSeconds(latencyQuantile(trace, Admission::Accepted, 0));
    const double network = toSeconds(latencyQuantile(trace, Admission::Refused, 0.5));
    ArrivalTally holding;
    for (const auto& seen : trace) {
        if (!seen.accepted())
            continue;
        const double held = network < quickRefusal * quickest
                                ? surelyHeldOfWork * (toSeconds(seen.latency()) - network)
                                : surelyHeldOfLatency * quickest;
        holding.earliest.push_back(toSeconds(seen.sent));
        holding.latest.push_back(toSeconds(seen.sent) + held);
    }
    std::ranges::sort(holding.latest);
    int most = 1;
    for (const double sent : holding.earliest) {
        most = std::max(most, holding.maybeBefore(std::nextafter(sent, unbounded)) -
                                  holding.surelyBefore(sent));
    }
    return most;
}

Range concurrencyRange(const Evidence& evidence)
{
    // Waiting for a place to come free looks just like a short lock-out.
    if (evidence.reading.locksOut ||
        latencyQuantile(evidence.trace, Admission::Accepted, 0.25) < briefestWork)
        return Range::nothing();

    ArrivalTally open;
    for (const auto& seen : evidence.trace) {
        if (!seen.mayHaveBeenServed())
            continue;
        open.earliest.push_back(toSeconds(seen.sent));
        open.latest.push_back(toSeconds(seen.ended + evidence.reading.clockSlack));
    }
    std::ranges::sort(open.latest);

    Range limit{static_cast<double>(mostHeldTogether(evidence.trace)), unbounded};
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
