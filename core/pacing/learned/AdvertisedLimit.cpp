#include "core/pacing/learned/AdvertisedLimit.h"

namespace ratescope::learned {
namespace {

/// Room for this many calls is kept back while the belief is in doubt. They go as scouts, whose
/// replies tell without a refusal whether room has come back.
constexpr double scouts = 1;
/// A scout is never refused, so it goes while the chance of no more room is still this high.
constexpr double riskOfScout = 0.7;
/// Where the belief sees room and the count does not, a request waits for so many calls' time.
constexpr double gapsUntilCounted = 2;
/// A request beyond what the headers vouch for goes at no more risk than this.
constexpr double acceptedRisk = 0.01;
/// It is heeded while no more than one request and this share of the others are refused.
constexpr double refusalsBorne = 0.01;
/// After its count has fallen by more than this job took, it is taken as shared for so many calls.
constexpr std::uint64_t callsTakenAsShared = 300;
/// A shared quota is spent this many times as fast as would just last until its reset. So it runs
/// low but not out, and all who do the same get equal shares.
constexpr double haste = 8;
/// The belief is heeded only where it gains this share of a window over the headers.
constexpr double leastGain = 0.04;

Load loadOf(double amount)
{
    return {.costs = {amount}};
}

} // namespace

Reopening reopeningOf(const Reply& reply, const Hint& hint)
{
    // Whole seconds were rounded up: twice, if they came as a time of day.
    const Duration rounding = hint.wait % 1s != 0s       ? hint.wait / 5
                              : reply.signals.retryAfter ? 1s
                                                         : 2s;
    return {reply.sent + hint.wait - rounding, reply.ended + hint.wait + hint.rounding};
}

bool AdvertisedLimit::isShared() const
{
    return learner_.accepted() < sharedUntil_;
}

Outlook AdvertisedLimit::outlookFor(double amount, const Timing& timing) const
{
    Outlook outlook(lastSend_);
    learner_.addOpenings(0, loadOf(amount), timing, outlook);
    return outlook;
}

Instant AdvertisedLimit::opensFor(const Vouched& vouched, const Timing& timing) const
{
    const auto& [amount, allowance, opens] = vouched;
    if (!proven_)
        return {};
    if (isShared())
        return std::max(opens,
                        lastSend_ + scaled(resetIn_, amount / std::max(allowance, amount) / haste));
    if (allowance >= (scouts + 1) * amount)
        return {};
    if (learner_.limits().empty())
        return opens;
    if (allowance >= amount)
        return whenScoutGoes(allowance + amount, timing);

    auto believed = outlookFor(amount, timing).whenRiskFallsTo(acceptedRisk);
    // The count lags behind requests in flight, or else the belief has missed something.
    if (believed <= lastSend_)
        believed =
            std::max(lastSend_ + fromSeconds(gapsUntilCounted * learner_.limits().front().gap),
                     whenScoutGoes(2 * amount, timing));
    // A reset promises room for one more request, but not for one of any cost.
    if (countsCosts_ && believed > opens)
        return std::max(opens, std::min(believed, lastSend_ + resetIn_));
    const bool isTrusted =
        refusals_ <= 1 + refusalsBorne * static_cast<double>(learner_.accepted());
    return isTrusted && opens - believed > worthwhileGain() ? believed : opens;
}

Duration AdvertisedLimit::worthwhileGain() const
{
    const auto& limit = learner_.limits().front();
    return fromSeconds(leastGain * limit.gap * limit.capacity);
}

/// A scout that finds a new window has wasted its place in the old one, so it waits only while
/// there is much doubt about when there is room for `amount`.
Instant AdvertisedLimit::whenScoutGoes(double amount, const Timing& timing) const
{
    const auto outlook = outlookFor(amount, timing);
    const auto early = outlook.whenRiskFallsTo(riskOfScout);
    const auto doubt = outlook.whenRiskFallsTo(acceptedRisk) - early;
    return doubt > std::max(fromSeconds(learner_.limits().front().gap), worthwhileGain())
               ? std::min(early, resetAt_)
               : Instant{};
}

void AdvertisedLimit::handleSend(Instant now, std::uint32_t slot, const Vouched& vouched,
                                 const Timing& timing)
{
    lastSend_ = now;
    runsLow_ = vouched.allowance < (scouts + 3) * vouched.amount;
    learner_.handleSend(now, slot, loadOf(vouched.amount), timing, false);
}

bool AdvertisedLimit::handleReply(std::uint32_t slot, double amount, const Reply& reply,
                                  const Quota* quota, Said said, const Timing& timing)
{
    const bool lacks = quota && quota->lacks(amount);
    const bool isToBlame = said.refused() && lacks && proven_;
    // A cost may have been put too low, but hardly by a whole call.
    if (quota && expected_ &&
        (isToBlame ? *expected_ >= 0
                   : quota->lacks(*expected_ - (quota->unit.empty() ? 0 : amount))))
        sharedUntil_ = learner_.accepted() + callsTakenAsShared;
    if (quota && quota->reset) {
        resetIn_ = std::max(resetIn_, *quota->reset);
        resetAt_ = reply.ended + *quota->reset;
    }
    countsCosts_ = quota ? !quota->unit.empty() : countsCosts_;
    refusals_ += isToBlame ? 1 : 0;
    if (said.refused()) {
        said.excuse = isToBlame ? 0 : 1;
    } else if (quota && quota->remaining && said.admission == Admission::Accepted) {
        proven_ = proven_ || !lacks || quota->limit.value_or(2 * amount) < 2 * amount;
        runsLow_ = runsLow_ || quota->lacks((scouts + 2) * amount);
        learner_.handleAdvertised(*quota);
        said.left = std::floor(*quota->remaining);
        if (quota->reset && (quota->lacks((scouts + 2) * amount) || learner_.accepted() == 0))
            said.reopens = reopeningOf(reply, {*quota->reset});
    }
    learner_.handleReply(slot, loadOf(amount), reply, said, timing);
    return isToBlame;
}

} // namespace ratescope::learned
