#include "core/probe/fit/Region.h"

#include "core/probe/fit/Loads.h"

namespace ratescope {
namespace {

constexpr double loadError = 1e-7;

template <class Load>
bool raiseToFloors(Range& capacity, const Load& load, const Ledger& ledger)
{
    return std::ranges::all_of(ledger.floors, [&](const RoomCheck& check) {
        capacity.low =
            std::max(capacity.low, std::ceil(load.least(check) - loadError) + check.spare);
        return !capacity.empty();
    });
}

template <class Load>
bool narrowTo(const Load& load, Region& region, const Family& family, const Evidence& evidence)
{
    if constexpr (requires { load.possible(); }) {
        if (!load.possible())
            return false;
    }
    const auto& ledger = evidence.ledger(family.countsRefusals);
    auto& capacity = region.capacity;

    // The lowest ceilings, in order. All but the last may be strays.
    std::array<double, 4> lowest{};
    const auto kept = std::span(lowest).first(std::min<std::size_t>(
        static_cast<std::size_t>(evidence.reading.strayRefusals) + 1, lowest.size()));
    std::ranges::fill(kept, capacity.high);
    for (const auto& check : ledger.ceilings) {
        const double most = std::ceil(load.most(check) - loadError);
        // Rounding may cost a request, but cannot make an idle limiter refuse.
        double ceiling = most + check.spare + (most > 2 ? evidence.reading.roundingSlack : 0);
        for (double& place : kept) {
            if (ceiling < place)
                std::swap(ceiling, place);
        }
        if (kept.back() < capacity.low)
            return false;
    }
    capacity.high = kept.back();
    return raiseToFloors(capacity, load, ledger);
}

template <class Load>
bool narrowBy(Region& region, const Family& family, const Evidence& evidence)
{
    return narrowTo(Load(region, family, evidence), region, family, evidence);
}

/// Keeps what is left of the region after any of the ways through its forks.
template <class NarrowOneWay>
bool narrowEachWay(Region& region, NarrowOneWay narrowOneWay)
{
    Region kept = region;
    kept.capacity = kept.spent = Range::nothing();
    for (unsigned ways = 0, combinations = 1; ways < combinations; ++ways) {
        Region part = region;
        Forks forks(ways);
        if (narrowOneWay(part, forks)) {
            kept.capacity.include(part.capacity);
            kept.spent.include(part.spent);
        }
        combinations = std::max(combinations, forks.combinations());
    }
    region = kept;
    return !region.capacity.empty();
}

bool narrowOpenedWindow(Region& region, const Family& family, const Evidence& evidence)
{
    return narrowEachWay(region, [&](Region& part, Forks& forks) {
        return narrowTo(OpenedWindowLoad(part, family, evidence, forks), part, family, evidence);
    });
}

/// The deepest debt depends on the capacity, so narrowing the one narrows the other.
bool narrowBucket(Region& region, const Family& family, const Evidence& evidence)
{
    if (!family.withMimics)
        region.capacity.low =
            std::max(region.capacity.low, std::ceil(2 * evidence.blur / region.period.high));
    if (family.countsRefusals &&
        !raiseToFloors(region.capacity, BucketLoad(region, {}, evidence), evidence.withoutRefusals))
        return false;
    for (int round = 0; round < 4; ++round) {
        const auto before = region.capacity;
        if (!narrowBy<BucketLoad>(region, family, evidence))
            return false;
        if (!family.countsRefusals || region.capacity == before)
            break;
    }
    return true;
}

bool narrowCounter(Region& region, const Family& family, const Evidence& evidence)
{
    region.spent.high = std::min(region.spent.high, region.capacity.high);
    return !region.spent.empty() && narrowEachWay(region, [&](Region& part, Forks& forks) {
        CounterLoad load(part, family, evidence, forks);
        if (part.spent.width() > 0 && evidence.reading.strayRefusals == 0)
            part.spent = load.narrowSpent(evidence.reading.roundingSlack);
        return !part.spent.empty() && narrowTo(load, part, family, evidence);
    });
}

} // namespace

bool hasPhase(const Family& family)
{
    if (family.algorithm == Algorithm::TokenBucket)
        return false;
    return family.partlySpent || family.alignment == Alignment::Clock;
}

bool narrow(Region& region, const Family& family, const Evidence& evidence)
{
    const Range opening = evidence.arrivals.front();
    if (hasPhase(family)) {
        region.firstEnd.high = std::min(region.firstEnd.high, opening.high + region.period.high);
        region.period.low = std::max(region.period.low, region.firstEnd.low - opening.high);
        if (region.firstEnd.empty() || region.period.empty())
            return false;
    } else {
        // Of requests sent together, any may have arrived first.
        region.firstEnd = {opening.low + region.period.low, opening.high + region.period.high};
    }
    switch (family.algorithm) {
    case Algorithm::TokenBucket: return narrowBucket(region, family, evidence);
    case Algorithm::SlidingLog: return narrowBy<LogLoad>(region, family, evidence);
    case Algorithm::SlidingCounter: return narrowCounter(region, family, evidence);
    case Algorithm::FixedWindow:
        return family.alignment == Alignment::Clock
                   ? narrowBy<ClockWindowLoad>(region, family, evidence)
                   : narrowOpenedWindow(region, family, evidence);
    case Algorithm::Concurrency: break;
    }
    return false;
}

Range concurrencyRange(const Evidence& evidence)
{
    // A place is held for part of the latency only. Refusals, if quicker, show the network's part.
    const double usual = toSeconds(latencyQuantile(evidence.trace, Admission::Accepted, 0));
    const double network = toSeconds(latencyQuantile(evidence.trace, Admission::Refused, 0.5));
    const double held = network < 0.75 * usual ? 0.75 * (usual - network) : usual / 4;

    // Requests that are over so soon overlap only by accident.
    if (latencyQuantile(evidence.trace, Admission::Accepted, 0.25) < 4ms)
        return Range::nothing();

    ArrivalTally open;
    std::vector<double> accepted;
    for (const auto& seen : evidence.trace) {
        if (seen.refused())
            continue;
        open.earliest.push_back(toSeconds(seen.sent));
        open.latest.push_back(toSeconds(seen.ended + evidence.reading.clockSlack));
        if (seen.accepted())
            accepted.push_back(toSeconds(seen.sent));
    }
    std::ranges::sort(open.latest);

    Range limit{1, unbounded};
    for (auto sent = accepted.begin(); sent != accepted.end(); ++sent) {
        const auto together = sent - std::lower_bound(accepted.begin(), sent, *sent - held) + 1;
        limit.low = std::max(limit.low, static_cast<double>(together));
    }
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

} // namespace ratescope
