#include "core/probe/diagnosis/Diagnosis.h"

#include "core/probe/diagnosis/LockOut.h"
#include "core/probe/diagnosis/Places.h"
#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// Some servers read the clock once for many requests, or only on a timer's tick.
constexpr Duration coarseClock = 8ms;
/// A header is written a little after the count that it states, and a queue runs on timers.
constexpr Duration headerClock = 2ms;
constexpr Duration queueClock = 4ms;
/// A server that was busy for a moment may keep a request waiting this many times longer than any
/// refusal did.
constexpr int stallInTravels = 8;
/// A model this much less likely than another is a coincidence.
constexpr double coincidence = 1e-5;

/// With several numbers free to vary, some model often fits by sheer coincidence, at one exact
/// point that no further test can aim at.
void dropCoincidences(std::vector<Candidate>& candidates)
{
    double likeliest = 0;
    for (const auto& candidate : candidates)
        likeliest = std::max(likeliest, candidate.weight());
    std::erase_if(candidates,
                  [&](const Candidate& c) { return c.weight() < coincidence * likeliest; });
}

Diagnosis fitted(std::vector<Observation> trace, Assumption assumption, Reading reading,
                 const FitEffort& effort)
{
    Diagnosis diagnosis{.assumption = assumption, .explained = std::move(trace)};
    if (diagnosis.explained.empty())
        return diagnosis;
    reading.checksEach = effort.checksEach;
    const Evidence evidence(diagnosis.explained, reading);
    diagnosis.candidates = fitLimiters(evidence, effort);
    diagnosis.blur = evidence.blur;
    dropMimics(diagnosis.candidates, diagnosis.explained);
    dropCoincidences(diagnosis.candidates);
    return diagnosis;
}

std::vector<Observation> copyOf(Trace trace)
{
    return {trace.begin(), trace.end()};
}

/// By what it accepts, a queue that is served at a steady rate is a bucket of that rate.
Diagnosis assumingQueue(Trace trace, const FitEffort& usual)
{
    const auto queueing = findQueueing(trace);
    if (!queueing)
        return {};
    const auto travel = 2 * std::max(latencyQuantile(trace, Admission::Refused, 0.5),
                                     latencyQuantile(trace, Admission::Accepted, 0));
    auto effort = usual;
    effort.quickBuckets = QuickBuckets::IfNothingFits;
    auto diagnosis = fitted(copyOf(trace), Assumption::Queue,
                            {.clockSlack = queueClock, .longestTravel = travel}, effort);
    std::erase_if(diagnosis.candidates, [&](const Candidate& candidate) {
        return !hasRate(candidate.algorithm) || !candidate.rate.overlaps(queueing->rate);
    });
    for (auto& candidate : diagnosis.candidates)
        candidate.rate = {std::max(candidate.rate.low, queueing->rate.low),
                          std::min(candidate.rate.high, queueing->rate.high)};
    diagnosis.queueing = queueing;
    return diagnosis;
}

Diagnosis assumingTrueResets(Trace trace, const FitEffort& effort)
{
    if (std::ranges::none_of(trace,
                             [](const Observation& seen) { return seen.reset && seen.remaining; }))
        return {};
    return fitted(copyOf(trace), Assumption::TrueResets,
                  {.trustsRemaining = true,
                   .trustsResets = true,
                   .clockSlack = headerClock,
                   .longestTravel = longestTravelIn(trace)},
                  effort);
}

Diagnosis assumingTrueRemaining(Trace trace, const FitEffort& effort)
{
    if (std::ranges::none_of(trace,
                             [](const Observation& seen) { return seen.remaining.has_value(); }))
        return {};
    return fitted(copyOf(trace), Assumption::TrueRemaining,
                  {.trustsRemaining = true,
                   .clockSlack = headerClock,
                   .longestTravel = longestTravelIn(trace)},
                  effort);
}

Diagnosis assumingRounding(Trace trace, const FitEffort& effort)
{
    const auto travel = longestTravelIn(trace);
    return fitted(copyOf(trace), Assumption::Rounding,
                  {.clockSlack = coarseClock,
                   .longestTravel = travel < forever ? stallInTravels * travel : forever,
                   .roundingSlack = 1},
                  effort);
}

Diagnosis assumingLockOut(Trace trace, const FitEffort& effort)
{
    for (const auto& lockOut : lockOutsIn(trace)) {
        auto diagnosis =
            fitted(lockOut.unlocked, Assumption::LockOut,
                   {.longestTravel = longestTravelIn(trace), .locksOut = true}, effort);
        if (diagnosis.candidates.empty())
            continue;
        diagnosis.lockOut = lengthOf(lockOut, diagnosis.candidates);
        diagnosis.restarts = lockOut.restarts;
        return diagnosis;
    }
    return {};
}

} // namespace

std::vector<Observation> withExcusedInDoubt(Trace trace)
{
    auto doubted = copyOf(trace);
    for (auto& seen : doubted)
        seen.admission = seen.admission == Admission::Excused ? Admission::Unknown : seen.admission;
    return doubted;
}

Diagnosis diagnosePlainly(Trace trace, const FitEffort& effort)
{
    return fitted(copyOf(trace), Assumption::Nothing, {.longestTravel = longestTravelIn(trace)},
                  effort);
}

Diagnosis diagnose(Trace trace, const FitEffort& effort)
{
    if (std::ranges::none_of(trace, &Observation::refused))
        return {.queueing = findQueueing(trace)};
    for (const auto assuming : {assumingQueue, assumingTrueResets, assumingTrueRemaining}) {
        if (auto diagnosis = assuming(trace, effort); !diagnosis.candidates.empty())
            return diagnosis;
    }
    auto plain = diagnosePlainly(trace, effort);
    if (plain.fitsUnspent())
        return plain;
    if (std::ranges::count(trace, Admission::Excused, &Observation::admission) > 0) {
        return diagnose(withExcusedInDoubt(trace), effort);
    }
    // Earlier use can explain away a lock-out or two, and each further one is dear.
    auto later = effort;
    later.quickBuckets = QuickBuckets::Never;
    auto locked = assumingLockOut(trace, later);
    if (locked.fitsUnspent() || (plain.candidates.empty() && !locked.candidates.empty()))
        return locked;
    return plain.candidates.empty() ? assumingRounding(trace, later) : plain;
}

} // namespace ratescope
