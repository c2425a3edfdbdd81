#include "core/probe/diagnosis/Diagnosis.h"

#include "core/probe/diagnosis/LockOut.h"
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
/// An answer that takes this many times as long as any refusal did more than travel.
constexpr double clearlySlower = 1.5;
/// So many drains at a steady number in flight are no accident.
constexpr std::size_t streaksToTrustConcurrency = 4;

/// A queue that is too short to show its pace still shows this: most answers are slow, but some are
/// as quick as a refusal.
bool waitsWithoutWork(Trace trace)
{
    const auto refusal = latencyQuantile(trace, Admission::Refused, 1) + queueClock;
    return latencyQuantile(trace, Admission::Accepted, 0) <= refusal &&
           latencyQuantile(trace, Admission::Accepted, 0.5) > scaled(refusal, clearlySlower);
}

/// A window as short as the latency only mimics a limit on concurrency.
void dropMimics(std::vector<Candidate>& candidates, Trace trace)
{
    if (candidates.empty() || !limitsConcurrency(candidates.back().algorithm))
        return;
    // A full queue refuses at a steady number in flight too.
    if (const auto queueing = findQueueing(trace); queueing && !queueing->maybeJustBusy)
        return candidates.pop_back();
    if (candidates.size() > 1 && waitsWithoutWork(trace))
        return candidates.pop_back();
    if (candidates.back().capacity.width() > 1 ||
        streaksOf(trace).size() < streaksToTrustConcurrency)
        return;
    const auto slowest = latencyQuantile(trace, Admission::Accepted, 1);
    const auto network = networkTimeIn(trace);
    const Range work{toSeconds(briefestWorkIn(trace)),
                     toSeconds(latencyQuantile(trace, Admission::Accepted, 0.5) - network)};
    std::erase_if(candidates, [&](const Candidate& rival) {
        // Quick buckets are common. One acts like a place only if it holds a single request for as
        // long as the work is seen to take.
        if (hasRate(rival.algorithm))
            return rival.capacity.low <= 1 && network > 0s && rival.window.overlaps(work);
        return !rival.window.empty() && refillTime(rival.best.spec) < 2 * slowest;
    });
}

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

Diagnosis fitted(std::vector<Observation> trace, Assumption assumption, const Reading& reading,
                 const FitEffort& effort)
{
    Diagnosis diagnosis{.assumption = assumption, .explained = std::move(trace)};
    if (diagnosis.explained.empty())
        return diagnosis;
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
    effort.needsRate = false;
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
    later.triesQuickBuckets = false;
    auto locked = assumingLockOut(trace, later);
    if (locked.fitsUnspent() || (plain.candidates.empty() && !locked.candidates.empty()))
        return locked;
    return plain.candidates.empty() ? assumingRounding(trace, later) : plain;
}

} // namespace ratescope
