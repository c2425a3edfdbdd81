#include "core/pacing/learned/LearnedPacer.h"

namespace ratescope {
namespace {

/// A run of fixed duration, or of another program's calls, is taken to be of a middling size.
double sizeOf(const Traffic& traffic)
{
    constexpr double middling = 600;
    return traffic.duration || traffic.calls <= 1 ? middling : traffic.calls;
}

} // namespace

LearnedPacer::LearnedPacer(GateLog& log, const Traffic& traffic)
    : log_(log), pace_(paceSeries(log)), calls_(sizeOf(traffic)), ramp_(traffic), hidden_(calls_)
{
}

Instant LearnedPacer::opensAt() const
{
    const auto isThinking = [](const auto& limits) {
        return limits.needsRefit() || limits.learner().isFitting();
    };
    if (isThinking(hidden_) || std::ranges::any_of(advertised_, isThinking))
        return never;
    const bool ramping =
        !known_ && !hidden_.rate() &&
        !ramp_.allows(hidden_.learner().inFlight(), hidden_.learner().accepted(), timing_);
    return ramping ? whenAlone() : Instant{};
}

Instant LearnedPacer::opensFor(const Demand& demand) const
{
    const auto& door = doorOf(demand.request);
    auto opens = std::max(planFor(loadOf(demand)).at, door.nextTry());
    for (std::size_t quota = 0; quota < advertised_.size(); ++quota) {
        if (const auto vouched = vouchedFor(quota, demand))
            opens = std::max(opens, advertised_[quota].opensFor(*vouched, timing_));
    }
    // A wait past the ceiling is not sat out: the calls go, and fail with their own reason.
    const auto since = std::min(door.since().value_or(lastSend_), lastSend_);
    if (opens - since > policy_.hintCeiling)
        opens = hidden_.learner().inFlight() > 0 ? never : Instant{};
    if (known_)
        opens = std::max(opens, known_->opensFor(demand));
    return door.since() ? std::max(opens, whenAlone()) : opens;
}

/// Once nothing is in flight, or it seems to hang.
Instant LearnedPacer::whenAlone() const
{
    return hidden_.learner().inFlight() == 0
               ? Instant{}
               : lastSend_ + std::max<Duration>(1s, 2 * timing_.latency());
}

learned::Load LearnedPacer::loadOf(const Demand& demand) const
{
    learned::Load load{.request = demand.request};
    for (std::size_t place = 0; place < units_.size(); ++place)
        load.costs[place] = amountIn(demand.costs, units_[place]).value_or(0);
    return load;
}

const learned::ClosedDoor& LearnedPacer::doorOf(std::uint16_t request) const
{
    static constexpr learned::ClosedDoor open;
    return request < doors_.size() ? doors_[request] : open;
}

learned::HiddenLimits::Plan LearnedPacer::planFor(const learned::Load& load) const
{
    return load == lastLoad_
               ? nextPlan_
               : hidden_.planFor(load, timing_, doorOf(load.request).since().has_value());
}

std::optional<learned::Vouched> LearnedPacer::vouchedFor(std::size_t quota,
                                                         const Demand& demand) const
{
    const auto& account = headers_.accounts()[quota];
    const auto amount = headers_.amountFor(account, demand);
    if (!amount)
        return std::nullopt;
    return learned::Vouched{*amount, account.ledger.allowance().value_or(*amount),
                            headers_.whenHolds(account, *amount)};
}

Thought LearnedPacer::pollThought()
{
    Thought thought;
    if (hidden_.needsRefit())
        thought = hidden_.startRefit(timing_);
    for (auto& limit : advertised_) {
        if (!thought && limit.needsRefit())
            thought = limit.startRefit(timing_);
    }
    if (!thought)
        return {};
    return [this, thought = std::move(thought)]() -> Insight {
        return [this, insight = thought()](Instant now) {
            insight(now);
            replan();
        };
    };
}

void LearnedPacer::handleLimits(Instant now, const Limits& known)
{
    if (known.empty()) {
        known_.reset();
        return;
    }
    if (!known_)
        known_.emplace(innerLog_).handleEdit(now, policy_);
    known_->handleLimits(now, known);
}

void LearnedPacer::handleEdit(Instant now, const Policy& policy)
{
    policy_ = policy;
    headers_.handleEdit(now, policy);
    if (known_)
        known_->handleEdit(now, policy);
}

void LearnedPacer::handleSend(Instant now, const Send& send)
{
    const auto& demand = demandOf(send);
    for (const auto& cost : demand.costs) {
        if (units_.size() < learned::Load::mostUnits &&
            std::ranges::find(units_, cost.unit) == units_.end())
            units_.push_back(cost.unit);
    }
    const auto load = loadOf(demand);
    hidden_.handleSend(now, send.slot, load, timing_, planFor(load));
    for (std::size_t quota = 0; quota < advertised_.size(); ++quota) {
        if (const auto vouched = vouchedFor(quota, demand))
            advertised_[quota].handleSend(now, send.slot, *vouched, timing_);
    }
    headers_.handleSend(now, send);

    if (known_)
        known_->handleSend(now, send);
    lastSend_ = now;
    lastLoad_ = load;
    replan();
}

void LearnedPacer::handleReply(const Send& send, const Reply& reply, Decision& decision)
{
    if (!hidden_.learner().isInFlight(send.slot))
        return;
    timing_.handleReply(reply);
    tellKnown(send, reply, decision);

    const auto& demand = demandOf(send);
    auto said = saidBy(reply, decision.outcome);
    said.excuse = tellQuotas(send, reply, decision, said) ? 1 : 0;
    doors_.resize(std::max<std::size_t>(doors_.size(), demand.request + 1U));
    auto& door = doors_[demand.request];
    const bool wasClosed = door.since().has_value();
    if (said.refused())
        door.handleRefusal(reply.sent, reply.ended, said,
                           hidden_.learner().accepted() == 0 ||
                               3U * send.number > policy_.attempts);
    else if (said.admission == Admission::Accepted)
        door.handleSuccess(reply.sent);

    const auto revision = hidden_.learner().revision();
    hidden_.handleReply(send.slot, loadOf(demand), reply, said, timing_);
    if (!nextPlan_.stands || wasClosed || hidden_.learner().revision() != revision)
        replan();
    if (const auto rate = hidden_.rate(); rate && !door.since())
        pace_.show(reply.ended, *rate);
}

void LearnedPacer::tellKnown(const Send& send, const Reply& reply, Decision& decision)
{
    if (!known_)
        return;
    known_->handleReply(send, reply, decision);
    if (!hidden_.rate())
        std::ranges::move(innerLog_, std::back_inserter(log_));
}

learned::Said LearnedPacer::saidBy(const Reply& reply, Outcome outcome) const
{
    if (outcome != Outcome::Throttled)
        return {outcome == Outcome::Success ? Admission::Accepted : Admission::Unknown};
    learned::Said said{Admission::Refused};
    if (const auto hint = hintToFollow(policy_, reply.signals))
        said.reopens = learned::reopeningOf(reply, *hint);
    return said;
}

/// Returns whether one of them accounts for a refusal.
bool LearnedPacer::tellQuotas(const Send& send, const Reply& reply, Decision& decision,
                              const learned::Said& said)
{
    for (std::size_t index = 0; index < advertised_.size(); ++index)
        advertised_[index].expect(headers_.accounts()[index].ledger.allowance());
    headers_.handleReply(send, reply, decision);
    innerLog_.clear();
    bool accounted = false;
    for (std::size_t index = 0; index < headers_.accounts().size(); ++index) {
        if (index == advertised_.size())
            advertised_.emplace_back(calls_);
        const auto& account = headers_.accounts()[index];
        const auto expected = headers_.amountFor(account, demandOf(send));
        if (!expected)
            continue;
        const auto& quotas = reply.signals.quotas;
        const auto quota = std::ranges::find(quotas, account.name, &Quota::name);
        accounted |= advertised_[index].handleReply(
            send.slot, amountIn(reply.signals.costs, account.unit).value_or(*expected), reply,
            quota == quotas.end() ? nullptr : &*quota, said, timing_);
    }
    return accounted;
}

void LearnedPacer::replan()
{
    nextPlan_ = hidden_.planFor(lastLoad_, timing_, doorOf(lastLoad_.request).since().has_value());
}

} // namespace ratescope
