#include "core/probe/Prober.h"

#include "core/probe/Report.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/plan/ProbePlan.h"

namespace ratescope {
namespace {

constexpr std::uint32_t mostInFlight = 256;
/// A ramp that meets this much extra latency has found a queue or a struggling server.
constexpr Duration alarmingDelay = 3s;
/// 503s that last this long are an outage.
constexpr Duration longestUnavailable = 2min;
/// A round is planned to begin after as long as the last thought took, and a little more.
constexpr double timeToThink = 1.25;

} // namespace

Prober::Prober(ProbeBudget budget, Duration timeout, Stages stages, Listener listener)
    : timeout_(timeout), listener_(std::move(listener)), budget_(std::move(budget)),
      stages_(std::move(stages))
{
}

bool Prober::hasMoreToSend() const
{
    return inRound_ && stages_.front()->hasMoreToSend();
}

Instant Prober::nextDue() const
{
    if (paused_ || !hasMoreToSend() || inFlight_ >= mostInFlight)
        return never;
    return std::max(
        {stages_.front()->nextDue(budget_), budget_.nextAllowed(inFlight_), heldUntil_});
}

Instant Prober::nextWake() const
{
    if (finished_ || thinking_)
        return never;
    if (inFlight_ > 0)
        return nextDue() < budget_.deadline() ? nextDue() : never;
    if (paused_ && ending_ == ProbeEnding::Running)
        return budget_.deadline();
    return nextDue() < budget_.deadline() ? nextDue() : Instant{};
}

std::optional<Send> Prober::pollSend(Instant now)
{
    if (inFlight_ == 0 && !thinking_ && !finished_)
        moveOn(now);
    if (nextDue() > now)
        return std::nullopt;
    if (now < budget_.deadline())
        return send(now);
    end(ProbeEnding::TimeBudget);
    return std::nullopt;
}

Send Prober::send(Instant now)
{
    if (freeSlots_.empty())
        freeSlots_.push_back(inFlight_);
    const auto slot = freeSlots_.back();
    freeSlots_.pop_back();
    ++inFlight_;
    budget_.handleSent();
    const auto call = static_cast<std::uint32_t>(++progress_.started);
    progress_.lastStart = now;
    return {.slot = slot,
            .call = call,
            .due = now,
            .timeout = std::min(timeout_, budget_.deadline() - now),
            .demand = stages_.front()->handleSent(now, call, budget_)};
}

Attempt Prober::handleReply(const Send& send, const Reply& reply)
{
    auto& attempt = attempts_.emplace_back(attemptFor(send, reply));
    attempt.reason = Reason::Measured;
    // The time budget cut it off, which says nothing of the server.
    if (reply.fault == Fault::Timeout && reply.ended >= budget_.deadline())
        attempt.fault = Fault::Stopped;

    // A redirect's limit is not the API's.
    if (reply.sequel == Reply::Sequel::Redirect)
        attempt.outcome = Outcome::Permanent;
    classify(attempt);
    const bool refused = attempt.outcome == Outcome::Throttled;
    if (refused && attempt.hint)
        hintsInRetryAfter_ = hintsInRetryAfter_.value_or(true) && reply.signals.retryAfter;
    budget_.handleAnswer(reply.ended, refused || (attempt.status == 503 && !plainlyThrottled_));
    budget_.handleCosts(attempt, demandOf(send), reply.signals);
    stages_.front()->handleReply(attempt, reply);
    --inFlight_;
    freeSlots_.push_back(send.slot);
    if (attempt.fault != Fault::Stopped)
        ++(attempt.outcome == Outcome::Success ? progress_.succeeded : progress_.failed);
    watch(attempt);
    return attempt;
}

void Prober::classify(Attempt& attempt)
{
    anyAccepted_ |= attempt.outcome == Outcome::Success;
    plainlyThrottled_ |= attempt.outcome == Outcome::Throttled && attempt.status != 503;
    if (attempt.status != 503 || plainlyThrottled_ || !anyAccepted_)
        return;
    refusesWith503_ = refusesWith503_ || endsInUnavailable(attempts_);
    if (refusesWith503_)
        attempt.outcome = Outcome::Throttled;
}

void Prober::watch(const Attempt& attempt)
{
    if (attempt.ended() >= budget_.deadline())
        end(ProbeEnding::TimeBudget);
    if (const auto danger = dangerIn(attempts_, anyAccepted_))
        end(*danger, attempt);

    if (attempt.outcome == Outcome::Success) {
        quickest_ = std::min(quickest_, attempt.latency);
        if (result_.stage != ProbeStage::Hold && budget_.refusals() == 0 &&
            attempt.latency > 4 * quickest_ + alarmingDelay)
            end(ProbeEnding::Slowed, attempt);
        return;
    }
    if (attempt.status == 503 && !attempt.hint) {
        const auto accepted = std::find_if(attempts_.rbegin(), attempts_.rend(),
                                           [](const Attempt& a) { return a.status != 503; });
        if (attempt.sent - accepted.base()->sent > longestUnavailable)
            end(ProbeEnding::Failing, attempt);
    }
    if (!attempt.hint)
        return;
    hinted_ = attempt;
    // A failing server gets the rest it asks for, however short.
    if ((*attempt.hint > longHint && stages_.front()->waitsOutLongHints()) ||
        attempt.outcome == Outcome::Transient) {
        const auto until = attempt.ended() + *attempt.hint;
        if (heldUntil_ <= attempt.ended() && until < budget_.deadline()) {
            events_.push_back(
                {attempt.ended(), RunEvent::Hold{RunEvent::Hold::Cause::Hint, *attempt.hint}});
        }
        heldUntil_ = std::max(heldUntil_, until);
        abandonRound();
    }
}

void Prober::end(ProbeEnding ending, std::optional<Attempt> culprit)
{
    if (ending_ == ProbeEnding::Running) {
        ending_ = ending;
        culprit_ = culprit;
    }
    abandonRound();
}

void Prober::moveOn(Instant now)
{
    if (budget_.requestsLeft() == 0)
        end(budget_.costs().callsLeft() == 0 ? ProbeEnding::CostBudget
                                             : ProbeEnding::RequestBudget);
    else if (budget_.refusalsLeft() == 0)
        end(ProbeEnding::RefusalBudget);
    else if (heldUntil_ >= budget_.deadline())
        end(ProbeEnding::LongHint, hinted_);
    else if (now >= budget_.deadline() ||
             (!paused_ && hasMoreToSend() && nextDue() >= budget_.deadline()))
        end(ProbeEnding::TimeBudget);
    if (hasMoreToSend() || (paused_ && ending_ == ProbeEnding::Running))
        return;
    think(now);
}

void Prober::abandonRound()
{
    if (inRound_)
        stages_.front()->abandonRound();
}

void Prober::think(Instant now)
{
    thinking_ = true;
    inRound_ = false;
    Situation situation{.attempts = attempts_,
                        .budget = budget_,
                        .start = std::max(now + scaled(thinkingTime_, timeToThink), heldUntil_),
                        .isOver = ending_ != ProbeEnding::Running};
    if (hinted_)
        situation.hintEnd = hinted_->ended() + *hinted_->hint;
    thought_ = [this, now, situation = std::move(situation), stages = stages_, findings = findings_,
                ending = ending_]() mutable -> Insight {
        while (!stages.empty() &&
               (!stages.front()->review(situation, findings) || situation.isOver))
            stages.erase(stages.begin());
        if (stages.empty() && ending == ProbeEnding::Running)
            ending = findings.ending;
        auto result = resultOf(situation.attempts, findings, ending, situation.budget.settings());
        result.extent.spent = situation.budget.costs().spent();
        result.extent.allowed = situation.budget.costs().allowed();
        // Only this part touches the prober, and it runs on the sending thread.
        return [this, now, stages, findings, result = std::move(result)](Instant then) {
            thinking_ = false;
            thinkingTime_ = then - now;
            stages_ = stages;
            findings_ = findings;
            result_ = result;
            result_.culprit = culprit_;
            result_.headers.hintsInRetryAfter = hintsInRetryAfter_.value_or(false);
            finished_ = stages_.empty();
            inRound_ = !finished_;
            if (finished_)
                events_.push_back({then, endEventOf(result_)});
            else if (ending_ != ProbeEnding::Running)
                abandonRound();
            if (listener_ && (finished_ || !attempts_.empty()))
                listener_(result_);
        };
    };
}

void Prober::handlePause(Instant /*now*/)
{
    paused_ = true;
}

void Prober::handleResume(Instant /*now*/)
{
    // A plan's moments have passed by now.
    if (std::exchange(paused_, false))
        abandonRound();
}

void Prober::handleStop(Instant /*now*/)
{
    if (ending_ == ProbeEnding::Running)
        progress_.cutShort = Reason::Stopped;
    end(ProbeEnding::Stopped);
}

} // namespace ratescope
