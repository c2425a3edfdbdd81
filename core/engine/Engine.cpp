#include "core/engine/Engine.h"

#include <utility>

namespace ratescope {

Engine::Engine(const Traffic& traffic, Policy policy, Demands demands, const Random& random,
               Limits known)
    : policy_(std::move(policy)), schedule_(traffic), demands_(std::move(demands)), random_(random),
      gates_(traffic, policy_, std::move(known))
{
}

std::optional<Send> Engine::pollSend(Instant now)
{
    if (pausedAt_ || endedBy_)
        return std::nullopt;
    const auto time = ownTime(now);
    noMoreCalls_ = schedule_.isOver(time);
    if (!noMoreCalls_ && !hasAttemptToSpare()) {
        noMoreCalls_ = true;
        progress_.cutShort = Reason::RunAttempts;
    }
    const auto& duration = schedule_.traffic().duration;
    const bool pastDuration = duration && time >= Instant{*duration};
    if (pastDuration && !pastDuration_)
        dropUnsent();
    pastDuration_ = pastDuration;
    if (time >= runEnd()) {
        endRun(Reason::RunTime);
        return std::nullopt;
    }
    if (time < gatesOpen())
        return std::nullopt;
    auto next = held_.empty() ? std::nullopt : pollHeld(time);
    if (!next)
        next = pollRetry(time);
    while (!next && canStartCall(time))
        next = startCall(time);
    if (!next)
        return std::nullopt;
    if (!spending_.reserve(*next->demand, policy_.runCosts)) {
        endCall(next->slot, Reason::RunCost);
        endRun(Reason::RunCost);
        return std::nullopt;
    }
    gates_.handleSend(now, *next);
    held_.handleSend();
    return next;
}

std::vector<RunEvent> Engine::pollEvents()
{
    std::ranges::move(gates_.pollEvents(), std::back_inserter(events_));
    return std::exchange(events_, {});
}

std::optional<Send> Engine::pollHeld(Instant time)
{
    while (const auto slot = held_.take(time)) {
        // A deadline counts from the first attempt.
        if (calls_[*slot].attempts == 0)
            calls_[*slot].started = time;
        if (!missedDeadline(*slot, time))
            return send(*slot, time, time);
    }
    return std::nullopt;
}

std::optional<Send> Engine::pollRetry(Instant time)
{
    while (!waiting_.empty() && waiting_.top().due <= time) {
        const auto [due, slot] = waiting_.top();
        waiting_.pop();
        if (missedDeadline(slot, time))
            continue;
        if (auto next = dispatch(slot, due, time))
            return next;
    }
    return std::nullopt;
}

bool Engine::missedDeadline(std::uint32_t slot, Instant time)
{
    if (timeLeft(calls_[slot], time).call > 0s)
        return false;
    --attemptsCommitted_;
    events_.push_back({time + timePaused_, RunEvent::MissedDeadline{calls_[slot].id}});
    endCall(slot, Reason::Deadline);
    return true;
}

std::optional<Send> Engine::dispatch(std::uint32_t slot, Instant due, Instant time)
{
    const auto& demand = *calls_[slot].demand;
    if (held_.empty() && gatesOpenFor(demand) <= time)
        return send(slot, due, time);
    held_.add(slot, demand);
    return pollHeld(time);
}

bool Engine::canStartCall(Instant time) const
{
    return !noMoreCalls_ && hasRoomForCall() && hasAttemptToSpare() &&
           schedule_.nextStart() <= time;
}

std::optional<Send> Engine::startCall(Instant time)
{
    const auto due = schedule_.nextStart();
    schedule_.handleStart(time);
    ++attemptsCommitted_;
    progress_.lastStart = time;

    if (freeSlots_.empty()) {
        freeSlots_.push_back(static_cast<std::uint32_t>(calls_.size()));
        calls_.emplace_back();
    }
    const auto slot = freeSlots_.back();
    freeSlots_.pop_back();
    ++progress_.started;
    const auto id = ++lastId_;
    auto demand = demands_.of(id);
    const bool isWrite = demand->isWrite;
    calls_[slot] = {
        .state = {.isWrite = isWrite,
                  .hasIdempotencyKey = isWrite && policy_.writes == WriteRetries::WithKey},
        .demand = std::move(demand),
        .id = id,
        .started = time,
    };
    return dispatch(slot, std::max(due, roomSince_), time);
}

Send Engine::send(std::uint32_t slot, Instant due, Instant time)
{
    const auto& call = calls_[slot];
    const auto left = timeLeft(call, time);
    return {
        .slot = slot,
        .call = call.id,
        .number = static_cast<std::uint16_t>(call.attempts + 1),
        .withIdempotencyKey = call.state.hasIdempotencyKey,
        .due = std::max(due + timePaused_, gates_.opensAt()),
        .timeout = std::min({policy_.timeout, left.call, left.run}),
        .demand = call.demand,
    };
}

Attempt Engine::handleReply(const Send& send, const Reply& reply)
{
    auto& call = calls_[send.slot];
    const auto time = ownTime(reply.ended);
    if (++call.attempts == 1)
        call.firstSent = reply.sent;
    if (call.cause != Cause::Redirect)
        ++call.state.attemptsUsed;

    if (reply.signals.retryAfterIsEpoch && !std::exchange(sawEpochRetryAfter_, true))
        events_.push_back({reply.ended, RunEvent::EpochRetryAfter{}});

    auto decision = decide(policy_, call.state, reply, timeLeft(call, time), random_);
    if (spendsCosts(decision.outcome, reply))
        spending_.settle(*call.demand, reply.signals.costs);
    else
        spending_.release(*call.demand);
    applyRunLimits(decision);
    gates_.handleReply(send, reply, decision);

    auto attempt = attemptFor(send, reply);
    attempt.number = call.attempts;
    attempt.attemptsLeft = static_cast<std::uint16_t>(
        policy_.attempts - std::min(policy_.attempts, call.state.attemptsUsed));
    attempt.callTime = reply.ended - call.firstSent;
    attempt.cause = call.cause;
    attempt.outcome =
        decision.reason == Reason::TooManyRedirects ? Outcome::Permanent : decision.outcome;
    attempt.reason = decision.reason;
    attempt.wait = decision.wait;
    if (decision.hint)
        attempt.hint = decision.hint;
    // The end of the run cut it off, which says nothing of the server.
    if (reply.fault == Fault::Timeout && time >= runEnd())
        attempt.fault = Fault::Stopped;

    follow(decision, send.slot, time);
    return attempt;
}

void Engine::applyRunLimits(Decision& decision)
{
    if (!continuesCall(decision.reason))
        return;
    if (endedBy_ || !hasAttemptToSpare()) {
        decision.reason = endedBy_.value_or(Reason::RunAttempts);
        decision.wait = {};
    }
}

void Engine::follow(const Decision& decision, std::uint32_t slot, Instant time)
{
    if (!continuesCall(decision.reason)) {
        if (!hasRoomForCall())
            roomSince_ = time;
        endCall(slot, decision.reason);
        return;
    }
    auto& call = calls_[slot];
    ++attemptsCommitted_;
    const bool redirect = decision.reason == Reason::Redirected;
    call.cause = redirect ? Cause::Redirect : Cause::Policy;
    call.state.redirects += redirect ? 1 : 0;
    call.state.repeatedWithNewToken |= decision.reason == Reason::NewToken;
    call.state.lastBackoff = decision.backoff;
    waiting_.push({time + decision.wait.orZero(), slot});
}

void Engine::endCall(std::uint32_t slot, Reason reason)
{
    freeSlots_.push_back(slot);
    if (reason == Reason::Succeeded)
        ++progress_.succeeded;
    else if (failsCall(reason))
        ++progress_.failed;
    else
        progress_.cutShort = reason;
}

void Engine::dropUnsent()
{
    const auto isUnsent = [this](std::uint32_t slot) { return calls_[slot].attempts == 0; };
    for (const auto slot : held_.takeAll(isUnsent)) {
        freeSlots_.push_back(slot);
        --progress_.started;
        --attemptsCommitted_;
    }
}

void Engine::endRun(Reason reason)
{
    if (endedBy_)
        return;
    endedBy_ = reason;
    if (!noMoreCalls_)
        progress_.cutShort = reason;
    noMoreCalls_ = true;
    for (; !waiting_.empty(); waiting_.pop())
        endCall(waiting_.top().slot, reason);
    for (const auto slot : held_.takeAll([](std::uint32_t) { return true; }))
        endCall(slot, reason);
}

void Engine::handleEdit(Instant now, const Traffic& traffic, const Policy& policy)
{
    policy_ = policy;
    gates_.handleEdit(now, traffic, policy);
    if (!hasRoomForCall())
        roomSince_ = ownTime(now);
    schedule_.handleEdit(ownTime(now), traffic);
}

void Engine::handlePause(Instant now)
{
    if (!pausedAt_)
        pausedAt_ = now;
}

void Engine::handleResume(Instant now)
{
    if (!pausedAt_)
        return;
    events_.push_back(
        {*pausedAt_, RunEvent::Hold{RunEvent::Hold::Cause::Paused, now - *pausedAt_}});
    timePaused_ += now - *pausedAt_;
    pausedAt_.reset();
}

void Engine::handleStop(Instant now)
{
    handleResume(now);
    endRun(Reason::Stopped);
}

Instant Engine::nextWake() const
{
    if (pausedAt_ || endedBy_ || finished())
        return never;
    auto wake = waiting_.empty() ? never : waiting_.top().due;
    wake = std::min(wake, held_.opensAt());
    if (!noMoreCalls_ && hasRoomForCall())
        wake = std::min(wake, schedule_.nextStart());
    wake = std::min(std::max(wake, gatesOpen()), runEnd());
    // A run of fixed duration ends on time even while its gates are shut.
    if (const auto& duration = schedule_.traffic().duration; duration && !pastDuration_)
        wake = std::min(wake, Instant{*duration});
    return wake == never ? never : wake + timePaused_;
}

bool Engine::finished() const
{
    return noMoreCalls_ && freeSlots_.size() == calls_.size();
}

Progress Engine::progress() const
{
    auto progress = progress_;
    const auto& traffic = schedule_.traffic();
    progress.planned = traffic.duration ? 0 : traffic.calls;
    progress.asked = schedule_.asked();
    return progress;
}

Instant Engine::gatesOpen() const
{
    return gates_.opensAt() == never ? never : gates_.opensAt() - timePaused_;
}

Instant Engine::gatesOpenFor(const Demand& demand) const
{
    const auto opens = gates_.opensFor(demand);
    return opens == never ? never : opens - timePaused_;
}

TimeLeft Engine::timeLeft(const Call& call, Instant time) const
{
    return {policy_.deadline ? call.started + *policy_.deadline - time : forever, runEnd() - time};
}

bool Engine::hasAttemptToSpare() const
{
    return !policy_.runAttempts || attemptsCommitted_ < *policy_.runAttempts;
}

bool Engine::hasRoomForCall() const
{
    return calls_.size() - freeSlots_.size() < schedule_.traffic().concurrency;
}

} // namespace ratescope
