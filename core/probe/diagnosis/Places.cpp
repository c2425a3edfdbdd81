#include "core/probe/diagnosis/Places.h"

#include "core/probe/diagnosis/Leeway.h"
#include "core/probe/diagnosis/Queueing.h"
#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// An answer that takes this many times as long as any refusal did more than travel.
constexpr double clearlySlower = 1.5;
/// In shares of the briefest work: when it is well under way, and until when it surely is.
constexpr double lateInItsWork = 0.5;
constexpr double surelyAtWork = 0.8;
/// So much proof is no run of stalls.
constexpr int ampleProof = 3;
/// So many drains at a steady number in flight are no accident.
constexpr std::size_t streaksToTrustConcurrency = 4;

/// A queue that is too short to show its pace still shows this: most answers are slow, but some are
/// as quick as a refusal.
bool waitsWithoutWork(Trace trace)
{
    const auto refusal = latencyQuantile(trace, Admission::Refused, 1) + briefestWork;
    return latencyQuantile(trace, Admission::Accepted, 0) <= refusal &&
           latencyQuantile(trace, Admission::Accepted, 0.5) > scaled(refusal, clearlySlower);
}

} // namespace

Duration briefestWorkIn(Trace trace)
{
    return latencyQuantile(trace, Admission::Accepted, 0) - networkTimeIn(trace);
}

Duration lateInWork(Trace trace)
{
    constexpr double share = 0.65;
    return scaled(briefestWorkIn(trace), share);
}

Duration afterWork(Trace trace)
{
    constexpr double most = 0.75;
    return latencyQuantile(trace, Admission::Accepted, most) - leadOverAnswers(trace) + serverLag;
}

int proofOfPlaces(Trace evidence, std::size_t places)
{
    const auto work = briefestWorkIn(evidence);
    int proof = 0;
    std::vector<Instant> taken;
    bool isCounted = true;
    for (const auto& seen : evidence) {
        if (seen.mayHaveBeenServed()) {
            const bool wasFull =
                taken.size() >= places &&
                seen.sent < taken[taken.size() - places] + scaled(work, surelyAtWork);
            proof -= seen.accepted() && wasFull ? 1 : 0;
            taken.push_back(seen.sent);
            isCounted = false;
        } else if (seen.refused() && !isCounted &&
                   seen.sent >= taken.back() + scaled(work, lateInItsWork)) {
            ++proof;
            isCounted = true;
        }
    }
    return proof;
}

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
    const bool isProved = proofOfPlaces(trace, candidates.back().best.spec.capacity) >= ampleProof;
    const double late = toSeconds(lateInWork(trace));
    std::erase_if(candidates, [&](const Candidate& rival) {
        // Quick buckets are common, and their bounds are loose where the work varies. One falls
        // only if it would have had room late in the work, time and again.
        if (hasRate(rival.algorithm))
            return isProved && rival.rate.low * late > 1;
        return hasWindow(rival.algorithm) && refillTime(rival.best.spec) < 2 * slowest;
    });
}

} // namespace ratescope
