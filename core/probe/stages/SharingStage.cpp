#include "core/probe/stages/SharingStage.h"

#include "core/algorithms/Description.h"

namespace ratescope {
namespace {

/// A window may end in the midst of a try, but hardly each time.
constexpr int triesForEach = 3;
/// A limit that has not refused after this many times its capacity is not being reached.
constexpr double mostCapacitiesSpent = 3;
constexpr double restBeyond = 1.05;

} // namespace

Instant restedAt(const Situation& situation, std::span<const ProbedLimit> limits)
{
    Duration longest{};
    for (const auto& found : limits) {
        const auto& limit = found.limit;
        // Such a limiter still remembers a little of the window before.
        const int windows = descriptionOf(limit.rule.algorithm).mimicsOthers ? 2 : 1;
        longest = std::max({longest, windows * refillTime(limit.rule), limit.lockOut.value_or(0s)});
    }
    const auto last = situation.attempts.empty() ? Instant() : situation.attempts.back().ended();
    return std::max(situation.start, last + scaled(longest, restBeyond));
}

bool SharingStage::review(const Situation& situation, ProbeFindings& findings)
{
    findings.stage = ProbeStage::Coverage;
    auto& covered = findings.limits[limit_].limit.on;
    for (const auto& request : std::exchange(sharing_, {}))
        covered.push_back(request->names.front());
    if (undecided_.empty() || situation.isOver || tries_ >= triesForEach)
        return false;

    found_ = findings.limits[limit_];
    Limits others;
    for (const auto& other : findings.limits) {
        if (&other != &findings.limits[limit_] && other.limit.unit.empty())
            others.push_back(other.limit);
    }
    others_.emplace(others, spender_);
    ++tries_;
    spent_ = 0;
    volleySize_ = 1;
    isTrying_ = false;
    spend(restedAt(situation, findings.limits));
    return true;
}

void SharingStage::spend(Instant now)
{
    if (limitsConcurrency(found_.limit.rule.algorithm)) {
        isTrying_ = true;
        send(now, found_.limit.rule.capacity, spender_);
        return send(now, 1, undecided_.front());
    }
    // Past the capacity, each more in a volley would be one more refusal.
    const double left = found_.capacity.low / found_.costPerCall - spent_;
    const auto wanted = std::min(volleySize_, static_cast<std::size_t>(std::abs(left)) + 1);
    volleySize_ = std::min(2 * volleySize_, largestVolley);
    if (others_) {
        const auto [at, calls] = others_->next(now, wanted);
        send(at, calls, spender_);
    }
}

void SharingStage::tryNextRequest(Instant now, Duration latency)
{
    // More than may have come back since the refusal, and then the spender again as a control.
    const bool isSmooth = descriptionOf(found_.limit.rule.algorithm).refillsSmoothly;
    const double refilled = found_.rate.high / found_.costPerCall * 2 * toSeconds(latency);
    const auto count = isSmooth ? static_cast<std::size_t>(refilled) + 2 : 1;
    isTrying_ = true;
    send(now, count, undecided_.front());
    send(now, count, spender_);
}

void SharingStage::handleReply(const Attempt& attempt, const Reply& reply)
{
    const auto isSpent = [&](const Quota& quota) {
        return !quota.unit.empty() && quota.unit == found_.limit.unit &&
               quota.limit == found_.limit.rule.capacity && quota.lacks(found_.costPerCall);
    };
    sawItSpent_ |=
        attempt.request != spender_->request && std::ranges::any_of(reply.signals.quotas, isSpent);
    VolleyStage::handleReply(attempt, reply);
}

void SharingStage::handleVolley(std::span<const Attempt> attempts)
{
    const auto now = attempts.back().ended();
    const auto isRefusalOf = [&](const Request& request) {
        return std::ranges::any_of(attempts, [&](const Attempt& attempt) {
            return attempt.request == request->request && attempt.outcome == Outcome::Throttled;
        });
    };
    const bool isSpent = isRefusalOf(spender_);
    const bool atOnce = limitsConcurrency(found_.limit.rule.algorithm);
    if (std::exchange(isTrying_, false)) {
        const bool isShared = std::exchange(sawItSpent_, false) ||
                              isRefusalOf(undecided_.front()) || (atOnce && isSpent);
        if (isShared)
            sharing_.push_back(undecided_.front());
        if (isShared || isSpent || atOnce) {
            undecided_.erase(undecided_.begin());
            tries_ = 0;
        }
    } else if (others_) {
        others_->handleAttempts(attempts);
        spent_ += static_cast<double>(attempts.size());
    }
    if (undecided_.empty())
        return;
    if (isSpent && !atOnce)
        tryNextRequest(now, attempts.back().latency);
    else if (spent_ < mostCapacitiesSpent * (found_.capacity.high / found_.costPerCall + 1))
        spend(now);
}

} // namespace ratescope
