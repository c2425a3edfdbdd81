#include "core/probe/stages/ExpectStage.h"

#include "core/probe/diagnosis/Trace.h"
#include "core/probe/stages/Judging.h"

#include <numbers>

namespace ratescope {
namespace {

/// They place a boundary to within a twentieth of the window.
constexpr double mostPolls = 20;
/// A limit that counts refusals would never recover under more polls than this share of its size.
constexpr double pollsPerCall = 0.7;
/// Two more polls stand this close to where each window should end, on either side.
constexpr double edgeShare = 0.025;
constexpr Duration widestEdge = 1500ms;
constexpr Duration timeForMoreWindows = 2500ms;
/// Volleys grow until they spend the limit this many times faster than it refills.
constexpr double speedOverLimit = 8;
/// In the first burst they grow at least to this share of the limit, or else to this size.
constexpr double shareInVolley = 0.25;
constexpr double tellingVolley = 7;
/// An API is slow if a window has no time for this many volleys.
constexpr int volleysInWindow = 12;
/// A comb goes this many times as fast as the limit, for so many windows or requests' worth of it.
constexpr double combOverLimit = 2.5;
constexpr double windowsInComb = 1.3;
constexpr double mostTurnsInComb = 24;
/// The last poll need only show that room has come back.
constexpr std::size_t callsAtLastPoll = 3;

} // namespace

ExpectStage::ExpectStage(Expectation expected, const Limits& all)
    : expected_(std::move(expected)), others_(expected_.othersAmong(all), expected_.demand),
      isAlone_(all.size() == 1)
{
    for (const auto& limit : all) {
        const Expectation other{limit, expected_.demand};
        if (other.window() > expected_.window() && limit.covers(*expected_.demand))
            spareCalls_ = std::min(spareCalls_, other.calls() - 2.0 * expected_.calls());
    }
}

bool ExpectStage::review(const Situation& situation, ProbeFindings& findings)
{
    findings.stage = ProbeStage::Check;
    auto attempts = situation.attempts;
    const auto isOwn = [&](const Attempt& a) { return a.request == expected_.demand->request; };
    if (!earlier_) {
        earlier_ = attempts.size();
        others_.handleAttempts(attempts);
        if (const auto first = std::ranges::find_if(attempts, isOwn); first != attempts.end())
            opened_ = first->sent;
    }
    if (!isDone_ && !situation.isOver) {
        sendNext(situation.start, false);
        if (hasMoreToSend())
            return true;
    }
    // An earlier check's refusals came from another limit, and this one may have counted them.
    for (auto& attempt : std::span(attempts).first(*earlier_)) {
        if (attempt.outcome != Outcome::Success || !isOwn(attempt))
            attempt = {
                .sent = attempt.sent, .latency = attempt.latency, .outcome = Outcome::Transient};
    }
    findings.checks.push_back(judge(expected_, traceOf(attempts), isDone_));
    return false;
}

void ExpectStage::handleVolley(std::span<const Attempt> attempts)
{
    // A shorter limit may count refusals, and leaving it room for them costs little.
    others_.handleAttempts(attempts, spareCalls_ == unbounded ? Headroom::Counted::All
                                                              : Headroom::Counted::Unrefused);
    const auto now = attempts.back().ended();
    opened_ = opened_.value_or(attempts.front().sent);
    volleyTime_ = now - std::ranges::max(attempts, {}, &Attempt::sent).sent;
    const auto accepted = countOf(attempts, Outcome::Success);
    accepted_ += accepted;
    taken_ += accepted;
    const bool wasRefused = std::ranges::any_of(attempts, isRefusalInCheck);
    if (wasRefused && !std::exchange(isPolling_, true)) {
        planPolls(*opened_, now);
        if (2 * accepted_ < expected_.calls() || isSlow())
            return comb(now);
    }

    const bool isLastPoll = isPolling_ && polls_.empty();
    isDone_ = accepted_ >= (isPolling_ ? 2 : 1) * expected_.mostCallsInBurst() ||
              (isLastPoll && (wasRefused || taken_ >= callsAtLastPoll));
    if (!isDone_)
        sendNext(now, wasRefused);
}

bool ExpectStage::isSlow() const
{
    return volleyTime_ * volleysInWindow > expected_.window();
}

/// A small bucket is full again before the next poll, and a short window before a slow answer. So
/// requests go at uneven gaps, faster than the limit, without waiting for their answers.
void ExpectStage::comb(Instant now)
{
    const auto turn = fromSeconds(1 / expected_.callsPerSecond());
    const auto turns = std::min<double>(mostTurnsInComb, windowsInComb * expected_.calls());
    const auto burst = std::min<std::size_t>(accepted_, largestVolley);
    auto [at, calls] = others_.next(now, burst + static_cast<std::size_t>(combOverLimit * turns));
    for (std::size_t call = 0; call < calls; ++call) {
        send(at, 1, expected_.demand);
        if (call + 1 >= burst)
            at += scaled(turn, (0.5 + std::fmod(static_cast<double>(call) * std::numbers::phi, 1)) /
                                   combOverLimit);
    }
}

void ExpectStage::planPolls(Instant opened, Instant now)
{
    const auto window = expected_.window();
    const auto edge = std::min(scaled(window, edgeShare) + volleyTime_, widestEdge);
    // Half of what is spare goes to each window, less the polls at its edge and the first refusal.
    const auto polls = static_cast<int>(std::clamp(
        std::min(pollsPerCall * expected_.calls(), spareCalls_ / 2 - 3), 2.0, mostPolls));
    for (const auto from : {opened, opened + window + edge}) {
        for (int poll = 1; poll < polls; ++poll)
            polls_.push_back(from + window * poll / polls);
        polls_.insert(polls_.end(), {from + window - edge, from + window + edge});
    }
    // Against a short window latency counts for much, and the time allowed holds a few more.
    double spare = spareCalls_ - 2 * (polls + 3);
    for (auto end = opened + 3 * (window + edge);
         end < opened + 2 * window + timeForMoreWindows && (spare -= expected_.calls() + 3) > 0;
         end += window + edge)
        polls_.insert(polls_.end(), {end - 2 * edge, end});
    std::ranges::sort(polls_);
    while (polls_.size() > 1 && polls_.front() < now)
        polls_.pop_front();
}

void ExpectStage::sendNext(Instant now, bool wasRefused)
{
    if (wasRefused) {
        while (polls_.size() > 1 && polls_.front() < now)
            polls_.pop_front();
        now = std::max(now, polls_.front());
        polls_.pop_front();
        taken_ = 0;
        volleySize_ = 1;
    } else if (accepted_ > 0) {
        // A first burst in larger volleys rules out a small and quick bucket. But another limit
        // might count the refusals that they add.
        const double telling = isPolling_ || !isAlone_
                                   ? 0
                                   : std::min(shareInVolley * expected_.calls(), tellingVolley);
        const double enough =
            std::max(speedOverLimit * expected_.callsPerSecond() * toSeconds(volleyTime_), telling);
        // Where each volley takes much of a window, doubling would never spend the limit.
        const auto wanted = isSlow() ? std::max<std::size_t>(2 * volleySize_, expected_.calls() + 1)
                                     : 2 * volleySize_;
        volleySize_ = std::min({wanted, static_cast<std::size_t>(enough) + 1, largestVolley});
    }
    const auto [at, calls] = others_.next(now, volleySize_);
    // Waiting for a longer limit would show nothing more of this one.
    isDone_ = at > now + expected_.window();
    if (!isDone_)
        send(at, calls, expected_.demand);
}

} // namespace ratescope
