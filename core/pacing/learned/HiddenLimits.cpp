#include "core/pacing/learned/HiddenLimits.h"

namespace ratescope::learned {
namespace {

/// A request with more risk than this is a gamble, and a test with more than this is daring.
constexpr double gambleRisk = 0.05;
constexpr double daringRisk = 0.8;
/// A limit that is all back within so many latencies may be one on concurrency.
constexpr double latenciesOfBriefLimit = 3;
/// For how many latencies the spacing of a burst may wait for a reply.
constexpr int latenciesAwaited = 4;
/// In calls, how long the steady pace first takes over.
constexpr std::uint64_t shortestSteadySpell = 400;
/// Of the first burst, the share that is taken to have been saved up before the job began.
constexpr double savedUp = 0.8;

} // namespace

std::optional<double> HiddenLimits::rate() const
{
    if (steady_)
        return steady_->rateAt(lastSend_);
    const auto& limits = learner_.limits();
    return limits.empty() ? std::nullopt : std::optional(1 / limits.front().gap);
}

HiddenLimits::Plan HiddenLimits::planFor(const Load& load, const Timing& timing, bool closed) const
{
    const auto& limits = learner_.limits();
    if (steady_)
        return {.at = steady_->nextAfter(lastSend_), .stands = false};
    if (limits.empty())
        return {};
    // A job that outlasts its size is taken to be half done.
    const auto done = static_cast<double>(learner_.accepted());
    const Stakes stakes(limits, done > calls_ ? 2 * done : calls_, done);
    Plan plan{.at = lastSend_ + leastGap(stakes, timing, closed),
              .stands = !gamble_ && learner_.inFlight() == 0};
    const auto earliest = plan.at;
    for (std::size_t index = 0; index < limits.size(); ++index) {
        Outlook outlook(plan.at);
        plan.stands &= learner_.addOpenings(index, load, timing, outlook);
        const Terms terms{stakes.priceOfRefusal(), credits_[index],
                          stakes.foresight(limits[index], closed), !closed};
        auto departure = gamble_ ? Departure{outlook.whenRiskFallsTo(gambleRisk), terms.credit}
                                 : outlook.departure(terms);
        if (index == 0 && !closed && wantsTest(timing)) {
            const auto early =
                lastSend_ +
                RaiseTests::gapFor(std::clamp(limits[0].gap, usualGap() / 2, usualGap()),
                                   timing.latency());
            plan.isTest = early < departure.at;
            if (plan.isTest)
                departure = {early, terms.credit, outlook.riskAt(early)};
        }
        plan.at = std::max(plan.at, departure.at);
        plan.risk = eitherOf(plan.risk, departure.risk);
        plan.credits[index] = departure.credit;
    }
    if (const auto latest = std::max(longestWait_.after(lastSend_, closed), earliest);
        plan.at > latest && !gamble_) {
        plan.at = latest;
        plan.risk = 1;
    }
    if (closed)
        plan.at = std::max(guard_.whenToTry(plan.at, likeliestToLockOut()), earliest);
    return plan;
}

Duration HiddenLimits::leastGap(const Stakes& stakes, const Timing& timing, bool closed) const
{
    // One request at a time is as careful as can be.
    const auto spacing = learner_.inFlight() == 0
                             ? 0s
                             : std::min(stakes.spacing(usualGap()),
                                        latenciesAwaited * (timing.latency() + timing.slack()));
    if (!closed)
        return std::max(spacing, guard_.gap());
    return isBrief(timing) ? spacing : std::max(spacing, stakes.pauseAfterRefusal());
}

BelievedLimit HiddenLimits::likeliestToLockOut() const
{
    return std::ranges::max(learner_.limits(), {}, &BelievedLimit::lockedOut);
}

bool HiddenLimits::isBrief(const Timing& timing) const
{
    const auto& limit = learner_.limits().front();
    return limit.gap * limit.capacity < latenciesOfBriefLimit * toSeconds(timing.latency());
}

bool HiddenLimits::wantsTest(const Timing& timing) const
{
    // Tests that overlap would all be refused by a limit on what is in flight.
    if (gamble_ && isBrief(timing))
        return false;
    return !guard_.forbidsTests() &&
           tests_.isDue(lastSend_, learner_.limits().front().gap, usualGap());
}

double HiddenLimits::usualGap() const
{
    return toSeconds(lastSend_ - firstSend_) / static_cast<double>(learner_.accepted() + 1);
}

void HiddenLimits::handleSend(Instant now, std::uint32_t slot, const Load& load,
                              const Timing& timing, const Plan& plan)
{
    const bool isGamble = plan.risk > gambleRisk || plan.isTest;
    if (isGamble)
        gamble_ = slot;
    if (plan.isTest)
        tests_.handleTestSent(plan.risk > daringRisk);
    credits_ = plan.credits;
    firstSend_ = learner_.accepted() > 0 ? firstSend_ : now;
    lastSend_ = now;
    learner_.handleSend(now, slot, load, timing, isGamble);
}

void HiddenLimits::handleReply(std::uint32_t slot, const Load& load, const Reply& reply,
                               const Said& said, const Timing& timing)
{
    const bool wasRisked = gamble_.has_value();
    if (gamble_ == slot)
        gamble_.reset();
    learner_.handleReply(slot, load, reply, said, timing);
    if (said.admission == Admission::Unknown || said.excuse >= goodExcuse)
        return;
    longestWait_.handleReply(reply.sent, said);
    if (steady_)
        steady_->handleReply(reply.sent, said);
    if (!said.refused()) {
        handleSuccess(reply);
        return;
    }
    if (firstBurst_ && !wasRisked)
        tests_.handleSurprise();
    if (!firstBurst_ && learner_.accepted() > 0)
        firstBurst_ = learner_.accepted();
    if (steady_)
        tests_.handleTurmoil();
    tests_.handleRefusal(reply.ended, said, learner_.inFlight());
    guard_.handleRefusal(reply.sent);
}

void HiddenLimits::handleSuccess(const Reply& reply)
{
    tests_.handleSuccess();
    if (learner_.limits().empty())
        return;
    const double burst = firstBurst_.value_or(1);
    guard_.handleSuccess(reply.sent, likeliestToLockOut(), learner_.history(), burst);
    const auto accepted = learner_.accepted();
    if (steady_ && accepted >= steadyUntil_) {
        steady_.reset();
        learner_.startAfresh();
    } else if (!steady_ && learner_.isBewildered() && !learner_.needsRefit()) {
        steadyFor_ = std::max(2 * steadyFor_, shortestSteadySpell);
        steadyUntil_ = accepted + steadyFor_;
        steady_.emplace(reply.sent, (static_cast<double>(accepted) - savedUp * burst) /
                                        toSeconds(reply.ended - firstSend_));
    }
}

} // namespace ratescope::learned
