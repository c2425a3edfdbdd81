#include "core/probe/search/Inquiry.h"

#include "core/algorithms/Description.h"
#include "core/probe/diagnosis/Places.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/plan/Panel.h"
#include "core/probe/plan/Planner.h"
#include "core/probe/plan/Polls.h"
#include "core/probe/search/Appraisal.h"

namespace ratescope {
namespace {

/// After this many plans in a row that narrow nothing, it gives up; far sooner if it is near an
/// answer. Every third is a fresh start.
constexpr int mostIdlePlans = 15;
constexpr int mostIdlePlansWhenNear = 5;
constexpr int idlePlansToFreshStart = 3;
constexpr int mostDetailPlans = 2;
/// Trials that settle nothing, as when every wait is as long, are not repeated for ever.
constexpr int mostTrials = 9;
/// One refusal late in the work may follow a request that was held up on its way.
constexpr int lateRefusalsWanted = 2;
/// A model that one trial cuts down by this factor may have survived by luck.
constexpr double narrowEscape = 8;
/// A limit proves itself within twice the calls that first met it, and this many more.
constexpr std::uint32_t proofBesides = 8;
/// A shorter wait is a bucket's turn more often than not. The others are shares of the wait.
constexpr Duration shortestSuspectWait = 500ms;
constexpr double lateDrain = 0.7;
constexpr double earlyDrain = 0.2;
/// A rest before a new beginning, in the longest waits seen, wears off whatever came before.
constexpr Range restInWaits{1.0, 2.0};

/// Doubt is the sum of the logarithms of the ranges' widths. A candidate adds this much by being
/// there, a width adds nothing below the second, and the third is the least fall that is progress.
constexpr double doubtOfCandidate = 11;
constexpr double narrowestDoubt = 0.005;
constexpr double leastProgress = 0.05;

double doubtOf(const Diagnosis& diagnosis)
{
    const auto doubtIn = [](Range range) {
        return std::log((range.empty() ? 0 : std::log(range.high / range.low)) + narrowestDoubt);
    };
    double doubt = 0;
    for (const auto& candidate : diagnosis.candidates)
        doubt += doubtOfCandidate + doubtIn(candidate.rate) + doubtIn(candidate.capacity);
    return doubt;
}

Conditions measured(Conditions conditions, const Diagnosis& diagnosis)
{
    conditions.blur = fromSeconds(diagnosis.blur);
    if (diagnosis.queueing)
        conditions.latency = latencyQuantile(diagnosis.explained, Admission::Accepted, 0) + 1us;
    if (diagnosis.lockOut)
        conditions.lockOut = fromSeconds(diagnosis.lockOut->high) + conditions.blur + serverLag;
    return conditions;
}

} // namespace

std::vector<Observation> Inquiry::evidenceIn(Trace trace, std::span<const SureRoom> others) const
{
    auto evidence = blamedBeyond(others, trace);
    for (auto& seen : std::span(evidence).first(notOurs_))
        seen.excuse();
    evidence.erase(evidence.begin(), evidence.begin() + static_cast<std::ptrdiff_t>(setAside_));
    return evidence;
}

void Inquiry::giveWay()
{
    idlePlans_ = 0;
    leastDoubt_ = unbounded;
    recoveryDue_ = never;
    if (favourite_)
        favourite_->trials = 0;
}

void Inquiry::standBack()
{
    giveWay();
    isLater_ = false;
    proof_ = Proof::Wanted;
}

void Inquiry::beginAgain(Trace trace)
{
    const int upsets = upsets_ + 1;
    *this = Inquiry(random_);
    isLater_ = false;
    upsets_ = upsets;
    setAside_ = trace.size();
}

Inquiry::Move Inquiry::nextMove(Trace trace, std::span<const SureRoom> others,
                                Conditions conditions)
{
    conditions.leeway = Leeway(others, trace);
    const auto evidence = evidenceIn(trace, others);
    auto opening = openingMove(trace, evidence, others, conditions);
    sizeBefore_ = evidence.size();
    if (opening)
        return std::move(*opening);
    Move move;
    // A quick search can miss a limiter that fits, so the last word goes to a thorough one.
    for (const auto before = *this; const auto effort : {FitEffort::quick, FitEffort::thorough}) {
        *this = before;
        isStrict_ |= effort == FitEffort::thorough && move.state == State::Settled;
        auto diagnosis = diagnosisOf(evidence, others, effort);
        if (!diagnosis.candidates.empty())
            knownStep_ = diagnosis.candidates.front().step;
        move = moveFor(evidence, diagnosis, measured(conditions, diagnosis));
        move.diagnosis = std::move(diagnosis);
        if (!move.round.plan.empty() || (move.state == State::NothingFits && !favourite_))
            break;
    }
    return move;
}

Diagnosis Inquiry::diagnosisOf(Trace evidence, std::span<const SureRoom> others,
                               std::size_t detail) const
{
    FitEffort effort{.detail = detail, .seed = evidence.size(), .knownStep = knownStep_};
    // A window that is no longer than that of a smaller limit would have shown beside it.
    for (const auto& other : isLater_ ? others : std::span<const SureRoom>())
        effort.leastWindow = std::max(effort.leastWindow, toSeconds(other.window));
    auto diagnosis = diagnose(isStrict_ ? withExcusedInDoubt(evidence)
                                        : std::vector(evidence.begin(), evidence.end()),
                              effort);
    // The doubt is to widen the answer's intervals, and not to revive its rivals.
    const auto isRival = [&](const Candidate& other) {
        return favourite_ && other.algorithm != favourite_->kind.algorithm;
    };
    if (isStrict_ &&
        std::ranges::count(evidence, Admission::Excused, &Observation::admission) > 0 &&
        !areOneRule(diagnosis.candidates) && !std::ranges::all_of(diagnosis.candidates, isRival))
        std::erase_if(diagnosis.candidates, isRival);
    return diagnosis;
}

/// Until the first recovery there is nothing to fit.
std::optional<Inquiry::Move> Inquiry::openingMove(Trace trace, Trace evidence,
                                                  std::span<const SureRoom> others,
                                                  const Conditions& conditions)
{
    const auto send = [&](ProbePlan plan) {
        return Move{State::Searching, {std::move(plan), conditions}};
    };
    if (proof_ == Proof::Sought) {
        proof_ = Proof::NotWanted;
        if (std::ranges::none_of(evidence.subspan(sizeBefore_), &Observation::refused))
            return Move{State::NothingThere};
    }
    const auto streaks = streaksOf(evidence);
    if (streaks.size() <= 1 && endsInRefusal(streaks.empty() ? trace : evidence))
        return send(recoveryPolls(trace, conditions));
    // A quota that was all spent has shown nothing of its size.
    if (!streaks.empty() && proof_ != Proof::Wanted &&
        std::ranges::count_if(evidence, &Observation::accepted) > 1)
        return std::nullopt;

    auto at = conditions.start;
    if (setAside_ == trace.size() && !trace.empty())
        at += scaled(longestWait(trace), random_.between(restInWaits.low, restInWaits.high));
    if (others.empty())
        return send({{ProbeStep::Kind::Ramp, at, countless}});
    // A shorter limit shows in one ramp while the others have room. A longer one showed within the
    // time so far, and must again under as much as the others allow.
    if (std::exchange(proof_, Proof::Sought) == Proof::Wanted) {
        const auto burst = static_cast<std::uint32_t>(streaksOf(trace).front().first);
        const auto calls = 2 * burst + proofBesides;
        return send(
            {{ProbeStep::Kind::Ramp, std::max(at, conditions.leeway.opensAt(calls)), calls}});
    }
    return send({{ProbeStep::Kind::Ramp,
                  at,
                  countless,
                  {},
                  std::min(at - trace.front().sent, (conditions.deadline - at) / 3)}});
}

Inquiry::Move Inquiry::moveFor(Trace evidence, const Diagnosis& diagnosis,
                               const Conditions& conditions)
{
    const bool refusing = endsInRefusal(evidence);
    const auto streak = streaksOf(evidence).back();
    const bool overdue = refusing && evidence[streak.first].sent < recoveryDue_ - serverLag &&
                         evidence[streak.last].sent >= recoveryDue_ - serverLag;
    recoveryDue_ = never;
    if (overdue)
        prediction_.reset();
    if (refusing && (diagnosis.candidates.empty() || overdue))
        return {State::Searching, {recoveryPolls(evidence, conditions), conditions}};
    if (diagnosis.candidates.empty())
        return {State::NothingFits};

    auto later = conditions;
    if (refusing && diagnosis.lockOut) {
        if (auto polls = lockOutPolls(evidence, diagnosis, conditions); !polls.empty()) {
            recoveryDue_ = polls.back().at;
            return {State::Searching, {std::move(polls), conditions}};
        }
        const auto& trigger = evidence[diagnosis.restarts ? streak.last : streak.first];
        later.start = std::max(later.start, trigger.ended + conditions.lockOut);
    }
    // While every wait could have been one lock-out, the next drain comes at a new point of the
    // window that the recovery opened.
    if (const auto waited = longestStreak(evidence); streak.recovery && !diagnosis.lockOut &&
                                                     !favourite_ && waited > shortestSuspectWait &&
                                                     waited < quickestRecovery(evidence)) {
        const auto delay =
            scaled(waited, streaksOf(evidence).size() % 2 == 1 ? lateDrain : earlyDrain);
        later.start = std::max(later.start, evidence[*streak.recovery].sent + delay);
    }
    noteProgress(evidence, diagnosis);
    auto move = narrow(evidence, diagnosis, later);
    for (auto& step : move.round.plan)
        step.at = std::max(step.at, later.start);
    // What can still be sent may be enough.
    while (move.round.plan.size() > 1 && move.round.plan.back().at >= conditions.deadline)
        move.round.plan.pop_back();
    move.round.conditions = later;
    return move;
}

void Inquiry::noteProgress(Trace evidence, const Diagnosis& diagnosis)
{
    if (std::exchange(assumption_, diagnosis.assumption) != diagnosis.assumption)
        leastDoubt_ = unbounded;
    const double doubt = doubtOf(diagnosis);
    idlePlans_ = doubt < leastDoubt_ - leastProgress ? 0 : idlePlans_ + 1;
    leastDoubt_ = idlePlans_ == 0 ? doubt : leastDoubt_;

    const auto prediction = std::exchange(prediction_, std::nullopt);
    const auto& lone = diagnosis.candidates.front();
    const auto kind = kindOf(lone, diagnosis);
    const bool isAlone = areOneRule(diagnosis.candidates);
    if (favourite_ && (!isAlone || favourite_->kind != kind)) {
        upsets_ += std::ranges::none_of(diagnosis.candidates, [&](const Candidate& c) {
            return kindOf(c, diagnosis) == favourite_->kind;
        });
        favourite_.reset();
    }
    if (!isAlone)
        return;
    auto& favourite = favourite_ ? *favourite_ : favourite_.emplace(Favourite{kind});
    if (!prediction || prediction->kind != kind ||
        std::ranges::none_of(evidence.subspan(prediction->from), &Observation::refused))
        return;
    favourite.wasRested |= prediction->afterRest;
    favourite.passed += prediction->cameTrue(lone, diagnosis.blur) ? 1 : 0;
}

Inquiry::Kind Inquiry::kindOf(const Candidate& candidate, const Diagnosis& diagnosis)
{
    // With room for one request, the rules that fit are all the first.
    const auto& named = areOneRule(diagnosis.candidates) ? diagnosis.candidates.front() : candidate;
    return {named.algorithm, diagnosis.assumption, named.best.spec.step.has_value(),
            diagnosis.restarts};
}

bool Inquiry::Prediction::cameTrue(const Candidate& lone, double blur) const
{
    const auto rate = sustainedRate(estimate);
    if (isTight(lone, blur) &&
        lone.capacity.overlaps({estimate.capacity - 1.0, estimate.capacity + 1.0}) &&
        (!rate || lone.rate.holds(rate->perSecond)))
        return true;
    if (!capacityAndRate)
        return false;
    const auto [capacities, rates] = *capacityAndRate;
    return capacities.overlaps(lone.capacity) && rates.overlaps(lone.rate) &&
           spreadOf(rates) <= narrowEscape * std::max(spreadOf(lone.rate), narrowestDoubt);
}

Inquiry::Move Inquiry::narrow(Trace evidence, const Diagnosis& diagnosis,
                              const Conditions& conditions)
{
    const auto all = [&](auto isSo) {
        return favourite_ && std::ranges::all_of(diagnosis.candidates, [&](const Candidate& c) {
                   return isSo(c, diagnosis.blur);
               });
    };
    const auto& first = diagnosis.candidates.front();
    const bool near = all(isNear);
    const bool stalled = idlePlans_ >= (near ? mostIdlePlansWhenNear : mostIdlePlans);
    if (all(isTight) || (near && (stalled || !setsThePace(first, conditions))))
        return conclude(evidence, diagnosis, conditions);
    if (stalled)
        return {State::NothingToLearn};

    // Near the answer a trial measures as it tests, and saves a window.
    const bool trialMeasures = descriptionOf(first.algorithm).refillsSmoothly && favourite_
                                   ? near && favourite_->trials == 0
                                   : leadsWithWindow(diagnosis);
    if (trialMeasures && !diagnosis.lockOut && idlePlans_ == 0)
        return {
            State::Testing,
            {trial(diagnosis, conditions, startOfTrial(evidence, diagnosis, conditions.start))}};
    if (const auto& last = diagnosis.candidates.back(); idlePlans_ % idlePlansToFreshStart == 1 &&
                                                        limitsConcurrency(last.algorithm) &&
                                                        isTight(last, diagnosis.blur))
        return {State::Searching, {crowdPlan(last, evidence, conditions)}};
    ProbePlan plan;
    if ((idlePlans_ + 1) % idlePlansToFreshStart != 0 && !needsToOverflow(diagnosis))
        plan = mostTellingPlan(diagnosis, conditions, random_);
    return {State::Searching, {plan.empty() ? freshStart(diagnosis, conditions) : std::move(plan)}};
}

Inquiry::Move Inquiry::conclude(Trace evidence, const Diagnosis& diagnosis,
                                const Conditions& conditions)
{
    const auto& first = diagnosis.candidates.front();
    const bool matters = setsThePace(first, conditions);
    const bool affordable = matters && canAffordTrial(evidence, diagnosis, conditions.start);
    // One test more where it can mimic other rules or needs an excuse, and where tests are cheap.
    const bool mimics = descriptionOf(first.algorithm).mimicsOthers;
    const bool suspect = mimics || favourite_->kind.stepped || setAside_ > 0 || upsets_ > 1 ||
                         diagnosis.assumption == Assumption::Rounding ||
                         first.countsRefusals == true || isOddOnClock(first);
    const int wanted =
        1 + (suspect || (matters && hasTimeForTrial(evidence, diagnosis, conditions.start))) +
        (suspect && affordable) +
        (isOdd(first) && matters && hasTimeForTrial(evidence, diagnosis, conditions.start));
    const bool tested = favourite_->passed >= wanted && spansWindows(diagnosis) &&
                        (favourite_->wasRested || !needsRest(first)) &&
                        (!limitsConcurrency(first.algorithm) ||
                         proofOfPlaces(evidence, first.best.spec.capacity) >= lateRefusalsWanted);
    if (!tested || isRestartUntested(diagnosis, evidence) ||
        (mayHideLockOut(diagnosis) && !locksOutByCounting(first.best.spec))) {
        if (favourite_->trials >= mostTrials)
            return {State::NothingToLearn};
        return {
            State::Testing,
            {trial(diagnosis, conditions, startOfTrial(evidence, diagnosis, conditions.start))}};
    }
    if (affordable && !isComplete(first) && detailPlans_++ < mostDetailPlans) {
        if (auto plan = mostTellingPlan(diagnosis, conditions, random_); !plan.empty())
            return {State::Testing, {std::move(plan)}};
    }
    // Refusals that go on for longer than the model says would be another limit or a lock-out.
    if (endsInRefusal(evidence) && !diagnosis.lockOut && !followsRecovery(evidence))
        return {State::Testing, {recoveryPolls(evidence, conditions)}};
    return {State::Settled};
}

TrialStart Inquiry::startOfTrial(Trace evidence, const Diagnosis& diagnosis, Instant now) const
{
    const bool isDue = needsRest(diagnosis.likeliest()) && !(favourite_ && favourite_->wasRested);
    return isDue || hasTimeForTrial(evidence, diagnosis, now) ? TrialStart::AfterRest
                                                              : TrialStart::AtOnce;
}

ProbePlan Inquiry::trial(const Diagnosis& diagnosis, const Conditions& conditions, TrialStart start)
{
    const auto& subject = diagnosis.likeliest();
    auto& prediction = prediction_.emplace(Prediction{
        kindOf(subject, diagnosis), start == TrialStart::AfterRest, estimateOf(subject)});
    if (subject.capacity.high == maxCapacity)
        prediction.estimate.capacity = static_cast<std::uint32_t>(subject.capacity.low);
    const bool canMimic = descriptionOf(subject.algorithm).mimicsOthers || prediction.kind.stepped;
    // One that holds no job back is not measured until it is tight, so it would never pass.
    if (canMimic && setsThePace(subject, conditions) ? isTight(subject, diagnosis.blur)
                                                     : isNear(subject, diagnosis.blur))
        prediction.capacityAndRate = {subject.capacity, subject.rate};
    prediction.from = sizeBefore_;
    if (favourite_)
        ++favourite_->trials;
    auto plan = trialPlan(diagnosis, conditions, start, random_);
    for (const auto& step : plan)
        recoveryDue_ = step.kind == ProbeStep::Kind::Poll ? step.at : recoveryDue_;
    return plan;
}

/// The planner works from a sample, which may mispredict. A long rest wipes every slate.
ProbePlan Inquiry::freshStart(const Diagnosis& diagnosis, const Conditions& conditions)
{
    auto plan = trial(diagnosis, conditions, TrialStart::AfterRest);
    const auto& evidence = diagnosis.explained;
    const auto span = conditions.start - evidence[streaksOf(evidence).front().first].sent;
    const auto rest = plan.front().at - conditions.start;
    // Too little may be known yet to say how long a full rest is. Or rests of the usual length
    // have not helped, as a rival has a multiple of the window.
    const bool overlong = rest > 2 * span + 2s && !needsToOverflow(diagnosis);
    if (!overlong && idlePlans_ <= idlePlansToFreshStart)
        return plan;
    prediction_.reset();
    recoveryDue_ = never;
    const auto longer = overlong ? span : std::min(3 * rest, rest + span / 2);
    return {{ProbeStep::Kind::Ramp, conditions.start + scaled(longer, random_.between(0.5, 1.5)),
             countless}};
}

} // namespace ratescope
