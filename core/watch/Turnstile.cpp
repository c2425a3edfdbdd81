#include "core/watch/Turnstile.h"

namespace ratescope {

Turnstile::Turnstile(const Policy& policy, Limits known) : gates_({}, policy, std::move(known)) {}

Send Turnstile::handleArrival(Send send)
{
    if (freeSlots_.empty()) {
        freeSlots_.push_back(static_cast<std::uint32_t>(places_.size()));
        places_.emplace_back();
    }
    send.slot = freeSlots_.back();
    freeSlots_.pop_back();
    auto& line = lines_[demandOf(send).request];
    places_[send.slot] = line.insert(line.end(), send);
    return send;
}

void Turnstile::handleEdit(Instant now, const Policy& policy, const Limits& known)
{
    gates_.handleLimits(now, known);
    gates_.handleEdit(now, {}, policy);
}

Instant Turnstile::opensFor(const Line& line) const
{
    return std::max(gates_.opensAt(), gates_.opensFor(demandOf(line.front())));
}

std::optional<Send> Turnstile::pollSend(Instant now)
{
    if (pausedAt_ || isStopped_)
        return std::nullopt;
    std::optional<Send> first;
    for (const auto& [request, line] : lines_) {
        if ((!first || line.front().due < first->due) && opensFor(line) <= now)
            first = line.front();
    }
    if (first) {
        leaveLine(*first);
        gates_.handleSend(now, *first);
    }
    return first;
}

void Turnstile::leaveLine(const Send& send)
{
    const auto line = lines_.find(demandOf(send).request);
    if (const auto place = std::exchange(places_[send.slot], std::nullopt))
        line->second.erase(*place);
    if (line->second.empty())
        lines_.erase(line);
}

Attempt Turnstile::handleReply(const Send& send, const Reply& reply)
{
    const auto attempt = attemptFor(send, reply);
    if (places_[send.slot]) {
        leaveLine(send);
    } else {
        Decision seen{.outcome = attempt.outcome,
                      .reason = attempt.outcome == Outcome::Success ? Reason::Succeeded
                                                                    : Reason::Undecided};
        gates_.handleReply(send, reply, seen);
    }
    freeSlots_.push_back(send.slot);
    return attempt;
}

std::vector<RunEvent> Turnstile::pollEvents()
{
    std::ranges::move(gates_.pollEvents(), std::back_inserter(events_));
    return std::exchange(events_, {});
}

void Turnstile::handlePause(Instant now)
{
    pausedAt_ = pausedAt_.value_or(now);
}

void Turnstile::handleResume(Instant now)
{
    if (const auto since = std::exchange(pausedAt_, std::nullopt))
        events_.push_back({*since, RunEvent::Hold{RunEvent::Hold::Cause::Paused, now - *since}});
}

void Turnstile::handleStop(Instant now)
{
    handleResume(now);
    isStopped_ = true;
}

Instant Turnstile::nextWake() const
{
    auto wake = never;
    for (const auto& [request, line] : lines_)
        wake = std::min(wake, opensFor(line));
    return pausedAt_ || isStopped_ ? never : wake;
}

} // namespace ratescope
