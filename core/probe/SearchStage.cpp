#include "core/probe/SearchStage.h"

#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

/// A ramp has at first this share of the refusals left in flight, to keep the rest for what
/// follows.
constexpr double firstShareInFlight = 1.0 / 3;
/// That grows to all of them by this share of the requests, when too few are left for any test.
constexpr double shareTooLargeToTest = 0.4;

/// What the headers say is for another stage to judge.
std::vector<Observation> withoutHeaders(std::vector<Observation> trace)
{
    for (auto& seen : trace)
        seen = {seen.sent, seen.ended, seen.admission};
    return trace;
}

Conditions conditionsIn(const Situation& situation, Trace trace)
{
    const auto& budget = situation.budget;
    const auto unknown = std::ranges::count(trace, Admission::Unknown, &Observation::admission);
    return {.start = situation.start,
            .deadline = budget.deadline(),
            .requestsLeft = budget.requestsLeft(),
            .refusalsLeft = budget.refusalsLeft(),
            .requestsInOneSecond = static_cast<std::uint32_t>(budget.inOneSecond()),
            .hintEnd = situation.hintEnd,
            .latency = latencyQuantile(trace, Admission::Accepted, 0.5) + 1us,
            .refusalLatency = latencyQuantile(trace, Admission::Refused, 0.5),
            .unknownShare = static_cast<double>(unknown) / static_cast<double>(trace.size() + 1)};
}

} // namespace

SearchStage::SearchStage(const Random& random, std::shared_ptr<const Demand> demand)
    : demand_(std::move(demand)), random_(random)
{
}

bool SearchStage::review(const Situation& situation, ProbeFindings& findings)
{
    const auto trace = withoutHeaders(traceOf(situation.attempts));
    if (!search_)
        search_.emplace(random_, findings, situation.budget.settings().horizon);
    runner_.start(search_->nextRound(trace, conditionsIn(situation, trace), findings));
    volleyAt_ = {};
    if (situation.isOver) {
        findings.holdingSince.reset();
        // The search fits nothing before the first recovery.
        if (findings.limits.empty() && findings.diagnosis.explained.empty())
            findings.diagnosis = diagnose(trace);
    }
    return runner_.hasMoreToSend();
}

Instant SearchStage::nextDue(const ProbeBudget& budget) const
{
    const double spent = budget.requests() / (shareTooLargeToTest * budget.settings().maxRequests);
    const double share = firstShareInFlight + (1 - firstShareInFlight) * spent;
    if (runner_.isRamping() && runner_.inFlight() > share * budget.refusalsLeft())
        return never;
    return std::max(runner_.nextDue(), volleyAt_);
}

std::shared_ptr<const Demand> SearchStage::handleSent(Instant now, std::uint32_t call,
                                                      const ProbeBudget& budget)
{
    stepOfCall_[call] = runner_.handleSent(now);
    // Held to the rate budget, a ramp spends each second's share at once: an even pace would
    // pass under a limit on concurrency, and under a quick bucket's refill.
    if (runner_.isRamping() && budget.nextWithinRate(runner_.inFlight()) > now)
        volleyAt_ = now + 1s;
    return demand_;
}

void SearchStage::handleReply(const Attempt& attempt, const Reply& /*reply*/)
{
    runner_.handleAnswer(stepOfCall_.extract(attempt.call).mapped(), observationOf(attempt));
}

} // namespace ratescope
