#include "core/watch/CallTracker.h"

#include <limits>
#include <utility>

namespace ratescope {

CallTracker::Place CallTracker::handleArrival(Instant now, const Sighting& sighting)
{
    forgetIdle();
    auto& alike = lookalikes_[sighting.identity];
    auto id = callToJoin(alike, sighting);
    handleClose(sighting.connection);
    alike.calls += id == 0 ? 1 : 0;
    weighDoubts(now, alike, sighting, id != 0);
    if (id == 0) {
        id = static_cast<std::uint32_t>(++progress_.started);
        progress_.lastStart = now;
    } else {
        settle(id, Reason::ClientRetried, std::max<Duration>(now - calls_[id].last.ended(), 0s));
    }
    ++alike.inFlight;
    ++alike.connections;
    connections_[sighting.connection] = {sighting.identity, id};
    auto& call = calls_[id];
    call.identity = sighting.identity;
    return {id, ++call.attempts};
}

std::uint32_t CallTracker::callToJoin(const Lookalikes& alike, const Sighting& sighting) const
{
    if (alike.waiting.empty() || sighting.number == 1U)
        return 0;
    const auto made = static_cast<std::uint16_t>(sighting.number.value_or(1) - 1);
    // Most clients retry over the connection that they had.
    if (const auto use = connections_.find(sighting.connection); use != connections_.end()) {
        const auto call = calls_.find(use->second.call);
        if (call != calls_.end() && (!sighting.number || call->second.attempts == made) &&
            alike.waiting.contains({call->second.attempts, call->first}))
            return call->first;
    }
    const auto next = alike.waiting.lower_bound({made, 0});
    return (next == alike.waiting.end() ? std::prev(next) : next)->second;
}

void CallTracker::weighDoubts(Instant now, Lookalikes& alike, const Sighting& sighting,
                              bool isRetry)
{
    using Cause = RunEvent::Doubt::Cause;
    if (sighting.isKeyed)
        return;
    if (sighting.number) {
        const auto made = static_cast<std::uint16_t>(*sighting.number - 1);
        const auto first = alike.waiting.lower_bound({made, 0});
        if (isRetry && first != alike.waiting.end() && std::next(first) != alike.waiting.end() &&
            std::next(first)->first == first->first)
            raise(now, Cause::OverlappingCalls);
        return;
    }
    // Quick answers seldom leave two requests in flight together, but callers that work side by
    // side still hold a connection each. One call alone may well leave a second one open.
    alike.overlapped |= alike.inFlight > 0 || alike.connections >= (alike.calls > 1 ? 1U : 2U);
    alike.joinedByLooks |= isRetry;
    if (alike.joinedByLooks && alike.overlapped)
        raise(now, Cause::OverlappingCalls);
    else if (alike.joinedByLooks && alike.calls > 1)
        raise(now, Cause::IdenticalCalls);
}

void CallTracker::raise(Instant now, RunEvent::Doubt::Cause cause)
{
    if (!isGuessing() && doubts_.insert(cause).second)
        events_.push_back({now, RunEvent::Doubt{cause}});
}

void CallTracker::handleEnd(Attempt& attempt)
{
    auto& call = calls_[attempt.call];
    auto& alike = lookalikes_[call.identity];
    --alike.inFlight;
    call.row = rows_++;
    call.firstSent = std::min(call.firstSent, attempt.sent);
    attempt.callTime = attempt.ended() - call.firstSent;

    if (attempt.fault == Fault::Stopped)
        attempt.reason = Reason::Stopped;
    else if (attempt.outcome == Outcome::Success)
        attempt.reason = Reason::Succeeded;
    else if (call.attempts == std::numeric_limits<std::uint16_t>::max())
        attempt.reason = Reason::Exhausted;
    else
        attempt.reason = Reason::Undecided;
    if (attempt.reason != Reason::Undecided)
        return countEnd(attempt.call, attempt.reason);

    call.last = attempt;
    call.overdueAt = attempt.ended() + attempt.hint.orZero() + 2 * call.lastWait + patience;
    alike.waiting.emplace(call.attempts, attempt.call);
    byOverdue_.emplace(call.overdueAt, attempt.call);
    if (byOverdue_.size() > mostWaiting)
        settle(byOverdue_.begin()->second, Reason::ClientGaveUp);
}

void CallTracker::settle(std::uint32_t id, Reason reason, MaybeDuration wait)
{
    auto& call = calls_[id];
    lookalikes_[call.identity].waiting.erase({call.attempts, id});
    byOverdue_.erase({call.overdueAt, id});
    call.last.reason = reason;
    call.last.wait = wait;
    call.lastWait = wait.orZero();
    settled_.emplace_back(call.row, call.last);
    if (!isRetry(reason))
        countEnd(id, reason);
}

void CallTracker::countEnd(std::uint32_t id, Reason reason)
{
    progress_.succeeded += reason == Reason::Succeeded ? 1 : 0;
    progress_.failed += failsCall(reason) ? 1 : 0;
    calls_.erase(id);
}

void CallTracker::handleClose(std::uint64_t connection)
{
    if (const auto use = connections_.extract(connection))
        --lookalikes_[use.mapped().identity].connections;
}

void CallTracker::handleStop(std::optional<Reason> cutShort)
{
    progress_.cutShort = cutShort;
    while (!byOverdue_.empty())
        settle(byOverdue_.begin()->second, cutShort.value_or(Reason::ClientGaveUp));
}

void CallTracker::complete(RunBatch& batch, Instant now)
{
    while (!byOverdue_.empty() && byOverdue_.begin()->first <= now)
        settle(byOverdue_.begin()->second, Reason::ClientGaveUp);
    batch.progress = progress_;
    batch.settled = std::exchange(settled_, {});
    std::ranges::move(std::exchange(events_, {}), std::back_inserter(batch.events));
}

void CallTracker::forgetIdle()
{
    // Enough to notice a request that comes again, and few enough to keep memory level.
    constexpr std::size_t idleRemembered = 10'000;
    if (lookalikes_.size() < forgetAt_)
        return;
    std::erase_if(lookalikes_, [](const auto& entry) {
        const auto& alike = entry.second;
        return alike.waiting.empty() && alike.inFlight == 0 && alike.connections == 0;
    });
    forgetAt_ = lookalikes_.size() + idleRemembered;
}

} // namespace ratescope
