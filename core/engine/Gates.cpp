#include "core/engine/Gates.h"

#include "core/pacing/AdaptivePacer.h"
#include "core/pacing/Breaker.h"
#include "core/pacing/FixedPacer.h"
#include "core/pacing/HeaderPacer.h"
#include "core/pacing/RetryBudget.h"
#include "core/pacing/SharedPause.h"
#include "core/pacing/known/KnownPacer.h"
#include "core/pacing/learned/LearnedPacer.h"

namespace ratescope {
namespace {

struct GateKind {
    bool (*isWanted)(const Policy&);
    std::shared_ptr<Gate> (*make)(GateLog&, const Traffic&);
};

template <class Kind>
std::shared_ptr<Gate> makeGate(GateLog& log, const Traffic& traffic)
{
    if constexpr (std::is_constructible_v<Kind, GateLog&, Traffic>)
        return std::make_shared<Kind>(log, traffic);
    else
        return std::make_shared<Kind>(log);
}

template <Pacing pacing>
bool isPaced(const Policy& policy)
{
    return policy.pacing == pacing;
}

constexpr std::array<GateKind, 8> gateKinds{{
    {[](const Policy& p) { return p.retryBudget.has_value(); }, makeGate<RetryBudget>},
    {[](const Policy& p) { return p.breaker.enabled; }, makeGate<Breaker>},
    {[](const Policy& p) { return p.sharedPause; }, makeGate<SharedPause>},
    {isPaced<Pacing::Fixed>, makeGate<FixedPacer>},
    {isPaced<Pacing::Headers>, makeGate<HeaderPacer>},
    {isPaced<Pacing::AwsAdaptive>, makeGate<AdaptivePacer>},
    {isPaced<Pacing::Learned>, makeGate<LearnedPacer>},
    {isPaced<Pacing::Known>, makeGate<KnownPacer>},
}};

} // namespace

Gates::Gates(const Traffic& traffic, const Policy& policy, Limits known) : known_(std::move(known))
{
    handleEdit({}, traffic, policy);
}

Instant Gates::opensFor(const Demand& demand) const
{
    Instant opens;
    for (const auto& entry : entries_)
        opens = std::max(opens, entry.gate->opensFor(demand));
    return opens;
}

Thought Gates::pollThought()
{
    for (const auto& entry : entries_) {
        auto thought = entry.gate->pollThought();
        if (!thought)
            continue;
        return [this, thought = std::move(thought), gate = std::weak_ptr(entry.gate)]() -> Insight {
            return [this, result = thought(), gate](Instant now) {
                if (gate.expired())
                    return;
                result(now);
                refresh(now);
            };
        };
    }
    return {};
}

void Gates::handleLimits(Instant now, const Limits& known)
{
    if (known == std::exchange(known_, known))
        return;
    for (const auto& entry : entries_)
        entry.gate->handleLimits(now, known_);
    refresh(now);
}

void Gates::handleEdit(Instant now, const Traffic& traffic, const Policy& policy)
{
    std::erase_if(entries_, [&](const Entry& entry) {
        if (gateKinds[entry.kind].isWanted(policy))
            return false;
        entry.gate->handleRemoval(now);
        return true;
    });
    for (std::size_t kind = 0; kind < gateKinds.size(); ++kind) {
        if (!gateKinds[kind].isWanted(policy) ||
            std::ranges::find(entries_, kind, &Entry::kind) != entries_.end())
            continue;
        if (!log_)
            log_ = std::make_unique<GateLog>();
        entries_.push_back({kind, gateKinds[kind].make(*log_, traffic)});
        entries_.back().gate->handleLimits(now, known_);
    }
    for (const auto& entry : entries_)
        entry.gate->handleEdit(now, policy);
    refresh(now);
}

void Gates::handleSend(Instant now, const Send& send)
{
    for (const auto& entry : entries_)
        entry.gate->handleSend(now, send);
    refresh(now);
}

void Gates::handleReply(const Send& send, const Reply& reply, Decision& decision)
{
    for (const auto& entry : entries_)
        entry.gate->handleReply(send, reply, decision);
    refresh(reply.ended);
}

void Gates::refresh(Instant now)
{
    // A gate that opens only now must not make the attempts it held look late.
    opensAt_ = std::min(opensAt_, now);
    for (const auto& entry : entries_)
        opensAt_ = std::max(opensAt_, entry.gate->opensAt());
}

} // namespace ratescope
