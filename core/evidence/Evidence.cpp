#include "core/evidence/Evidence.h"

#include <functional>
#include <utility>

namespace ratescope {
namespace {

/// In a long burst each check nearly repeats the last, so only some are kept. Leaving one out
/// can widen an interval but never exclude the truth.
constexpr std::size_t routineChecks = 40;
constexpr std::size_t mostChecks = 200;

std::vector<Range> arrivalsOf(Trace trace, const Reading& reading)
{
    // The work that follows acceptance is no part of the way in, and refusals skip it.
    const double acceptedFloor = toSeconds(latencyFloor(trace, Admission::Accepted));
    const double otherFloor = toSeconds(quickestTripIn(trace));
    const double slack = toSeconds(reading.clockSlack);
    std::vector<Range> arrivals;
    for (const auto& seen : trace) {
        const double sent = toSeconds(seen.sent - trace.front().sent);
        const double delay =
            std::min(toSeconds(seen.latency()) - (seen.accepted() ? acceptedFloor : otherFloor),
                     toSeconds(reading.longestTravel) - otherFloor);
        arrivals.push_back({sent - slack, sent + std::max(delay, 0.0) + slack});
    }
    return arrivals;
}

template <class Predicate>
ArrivalTally tallyOf(const Evidence& evidence, Predicate includes)
{
    ArrivalTally tally;
    for (std::size_t i = 0; i < evidence.trace.size(); ++i) {
        if (includes(evidence.trace[i])) {
            tally.earliest.push_back(evidence.arrivals[i].low);
            tally.latest.push_back(evidence.arrivals[i].high);
        }
    }
    std::ranges::sort(tally.earliest);
    std::ranges::sort(tally.latest);
    return tally;
}

/// The room an observation shows to have been left after it, if it shows that.
std::optional<int> roomAfter(const Observation& seen, const Reading& reading)
{
    if (seen.refused())
        return 0;
    if (reading.trustsRemaining && seen.remaining)
        return static_cast<int>(*seen.remaining);
    return std::nullopt;
}

/// Whether observation `i` begins or ends a run of like observations.
bool isEdge(Trace trace, std::size_t i)
{
    if (i == 0 || i + 1 == trace.size())
        return true;
    const auto before = trace[i].sent - trace[i - 1].sent;
    const auto after = trace[i + 1].sent - trace[i].sent;
    return trace[i - 1].admission != trace[i].admission ||
           trace[i + 1].admission != trace[i].admission ||
           std::max(before, after) > std::min<Duration>(4 * std::min(before, after) + 5ms, 100ms);
}

void thinOut(std::vector<RoomCheck>& checks)
{
    const auto stride = checks.size() / mostChecks + 1;
    std::size_t index = 0;
    std::erase_if(checks, [&](const RoomCheck&) { return index++ % stride != 0; });
}

Ledger ledgerOf(const Evidence& evidence, bool countsRefusals)
{
    const auto accepted = tallyOf(evidence, std::mem_fn(&Observation::accepted));
    const auto charged = [&](const Observation& seen) {
        return countsRefusals || seen.mayHaveBeenServed();
    };
    Ledger ledger{
        .sure = tallyOf(evidence,
                        [&](const Observation& seen) {
                            return charged(seen) && seen.admission != Admission::Unknown;
                        }),
        .possible = tallyOf(evidence, charged),
    };
    const auto stride =
        evidence.trace.size() / (evidence.reading.checksEach ? mostChecks : routineChecks) + 1;
    for (std::size_t i = 0; i < evidence.trace.size(); ++i) {
        const auto& seen = evidence.trace[i];
        if (i % stride != 0 && !isEdge(evidence.trace, i))
            continue;
        const auto arrival = evidence.arrivals[i];
        const auto room = roomAfter(seen, evidence.reading);
        const int surelyEarlier = ledger.sure.surelyBefore(arrival.low);
        if (seen.accepted()) {
            // In whatever order overlapping requests arrived, the last of them was accepted too.
            const int overlapping = accepted.surelyBefore(std::nextafter(arrival.high, unbounded)) -
                                    accepted.surelyBefore(arrival.low);
            if (room.value_or(0) < overlapping)
                ledger.floors.push_back({arrival, surelyEarlier + overlapping, 0});
            if (room.value_or(0) > 0)
                ledger.floors.push_back({arrival, surelyEarlier + 1, *room});
        }
        if (room) {
            const int others = ledger.possible.maybeBefore(arrival.high) - (charged(seen) ? 1 : 0);
            ledger.ceilings.push_back({arrival, others, seen.accepted() ? *room + 1 : 0});
        }
        // Whether a reset means the next unit, the window's end or a full bucket, some of the limit
        // is in use until then.
        if (seen.reset && evidence.reading.trustsResets) {
            const double until = arrival.low + toSeconds(seen.reset->notWithin);
            ledger.ceilings.push_back({Range::exactly(until), ledger.possible.maybeBefore(until),
                                       static_cast<int>(seen.reset->limit) - 1});
        }
    }
    thinOut(ledger.floors);
    thinOut(ledger.ceilings);
    return ledger;
}

std::vector<Range> renewalsOf(const Evidence& evidence)
{
    std::vector<Range> renewals;
    // The least room seen since the last renewal, and when it was first and last seen.
    int least = std::numeric_limits<int>::max();
    std::vector<Range> sightings;
    for (std::size_t i = 0; i < evidence.trace.size(); ++i) {
        const auto& seen = evidence.trace[i];
        const auto arrival = evidence.arrivals[i];
        const auto room = roomAfter(seen, evidence.reading);
        if (seen.accepted() && room.value_or(0) >= least) {
            const auto before = std::find_if(sightings.rbegin(), sightings.rend(),
                                             [&](Range range) { return range.high < arrival.low; });
            if (before != sightings.rend()) {
                renewals.push_back({before->low, arrival.high});
                least = std::numeric_limits<int>::max();
            }
        }
        if (!room || *room > least)
            continue;
        if (std::exchange(least, *room) > *room)
            sightings.clear();
        sightings.push_back(arrival);
    }
    return renewals;
}

std::vector<Evidence> episodesOf(Trace trace, Reading reading)
{
    reading.locksOut = false;
    std::vector<Evidence> episodes;
    while (!trace.empty()) {
        const auto trigger = std::ranges::find_if(trace, &Observation::refused);
        const auto next = std::find_if(trigger, trace.end(), [&](const Observation& seen) {
            return seen.accepted() && seen.sent >= trigger->ended;
        });
        episodes.emplace_back(Trace(trace.begin(), next), reading);
        trace = {next, trace.end()};
    }
    return episodes;
}

} // namespace

Evidence::Evidence(Trace observations, const Reading& how)
    : trace(observations), reading(how), start(observations.front().sent),
      arrivals(arrivalsOf(observations, how))
{
    std::vector<double> widths;
    for (const auto arrival : arrivals) {
        span = std::max(span, arrival.high);
        widths.push_back(arrival.width());
    }
    const auto median = widths.begin() + std::ssize(widths) / 2;
    std::ranges::nth_element(widths, median);
    blur = *median;
    const auto refusal = std::ranges::find_if(trace, &Observation::refused);
    if (const auto earlier = std::min<std::ptrdiff_t>(refusal - trace.begin(), 2);
        refusal != trace.end() && earlier > 0)
        firstShortage = std::min(toSeconds(refusal->sent - (refusal - earlier)->sent) /
                                     static_cast<double>(earlier),
                                 toSeconds(refusal->sent - (refusal - 1)->sent));
    if (refusal != trace.end() && refusal + 1 != trace.end() &&
        (refusal + 1)->sent < refusal->ended)
        firstShortage = std::min(firstShortage, toSeconds((refusal + 1)->sent - refusal->sent));
    renewals = renewalsOf(*this);
    withoutRefusals = ledgerOf(*this, false);
    withRefusals = ledgerOf(*this, true);
    if (how.locksOut)
        episodes = episodesOf(trace, how);
}

} // namespace ratescope
