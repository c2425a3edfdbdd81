#include "core/probe/SearchStage.h"

#include "core/probe/diagnosis/Trace.h"

namespace ratescope {
namespace {

Conditions measured(Conditions conditions, Trace trace, const Diagnosis& diagnosis)
{
    // A refusal does not wait in the queue.
    conditions.latency = std::max<Duration>(
        latencyQuantile(trace, Admission::Accepted, diagnosis.queueing ? 0 : 0.5), 1us);
    conditions.blur = fromSeconds(diagnosis.blur);
    conditions.unknownShare = static_cast<double>(std::ranges::count(trace, Admission::Unknown,
                                                                     &Observation::admission)) /
                              static_cast<double>(trace.size());
    // A quota that always reads zero says nothing, unless there is room for only one request.
    conditions.readsRemaining =
        diagnosis.trustsRemaining() && std::ranges::any_of(trace, [](const Observation& seen) {
            return seen.remaining > 0U || (seen.reset && seen.reset->limit == 1);
        });
    return conditions;
}

} // namespace

SearchStage::SearchStage(const Random& random, std::shared_ptr<const Demand> demand)
    : demand_(std::move(demand)), strategy_(random)
{
}

bool SearchStage::review(const Situation& situation, ProbeFindings& findings)
{
    const auto& budget = situation.budget;
    const auto trace = traceOf(situation.attempts);
    const Conditions given{.start = situation.start,
                           .deadline = budget.deadline(),
                           .requestsLeft = budget.requestsLeft(),
                           .refusalsLeft = budget.refusalsLeft(),
                           .refusalsSoFar = budget.refusals(),
                           .requestsInOneSecond = static_cast<double>(budget.inOneSecond()),
                           .givesHints = situation.hintEnd.has_value()};
    if (!findings.limits.empty())
        return false;
    findings.stage = ProbeStage::Search;
    volleyAt_ = {};
    if (auto move = Strategy::openingMove(trace, given, situation.hintEnd);
        move && !situation.isOver) {
        runner_.start(std::move(move->plan));
        return true;
    }
    Strategy::Move move{.ending = ProbeEnding::Stopped};
    // A quick search can miss a limiter that fits, so the last word goes to a thorough one.
    for (const auto before = strategy_;
         const auto effort : {FitEffort::quick, FitEffort::thorough}) {
        findings.diagnosis = diagnose(trace, {effort, trace.size()});
        strategy_ = before;
        if (!situation.isOver)
            move = strategy_.nextMove(trace, findings.diagnosis,
                                      measured(given, trace, findings.diagnosis));
        if (move.ending == ProbeEnding::Running || findings.diagnosis.candidates.empty())
            break;
    }
    runner_.heedRemaining(findings.diagnosis.trustsRemaining());
    runner_.start(std::move(move.plan));
    findings.ending = move.ending;
    if (move.ending == ProbeEnding::Settled)
        findings.limits = {probedLimitOf(findings.diagnosis)};
    return move.ending == ProbeEnding::Running;
}

Instant SearchStage::nextDue(const ProbeBudget& budget) const
{
    // A ramp leaves most of the refusals for what follows, until there are no requests for that.
    const bool sparing = runner_.isRamping() && budget.requests() < budget.requestsLeft() * 5 / 4;
    if (sparing && runner_.inFlight() > budget.refusalsLeft() / 3)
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
