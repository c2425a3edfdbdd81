#include "core/probe/stages/CrowdStage.h"

#include "core/probe/diagnosis/Leeway.h"
#include "core/probe/diagnosis/Places.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/stages/Judging.h"

namespace ratescope {
namespace {

/// The first crowds are not judged, as their requests wait for new connections.
constexpr int crowdsToWarmUp = 2;
constexpr int crowdsWanted = 6;

} // namespace

CrowdStage::CrowdStage(Expectation expected, const Limits& all)
    : expected_(std::move(expected)), others_(expected_.othersAmong(all), expected_.demand)
{
}

bool CrowdStage::review(const Situation& situation, ProbeFindings& findings)
{
    findings.stage = ProbeStage::Check;
    if (!std::exchange(hasBegun_, true))
        others_.handleAttempts(situation.attempts);
    if (!isDone_ && !situation.isOver) {
        sendNext(situation.start);
        return true;
    }
    findings.checks.push_back(judge(expected_, traceOf(judged_), isDone_));
    return false;
}

void CrowdStage::handleVolley(std::span<const Attempt> attempts)
{
    others_.handleAttempts(attempts);
    if (crowds_ == crowdsToWarmUp + 1)
        judged_.clear();
    for (const auto& attempt : attempts)
        judged_.emplace_back(attempt).outcome =
            isRefusalInCheck(attempt) ? Outcome::Throttled : attempt.outcome;
    const auto accepted = countOf(attempts, Outcome::Success);
    accepted_ += accepted;
    if (!places_ && std::ranges::any_of(attempts, isRefusalInCheck))
        places_ = std::max<std::size_t>(accepted, expected_.calls());
    isDone_ = places_ ? crowds_ == crowdsWanted : accepted_ >= expected_.mostCallsInBurst();
    if (!isDone_)
        sendNext(attempts.back().ended() + serverLag);
}

void CrowdStage::sendNext(Instant now)
{
    if (!places_) {
        const auto calls = expected_.calls() + 1 + accepted_;
        return send(others_.opensFor(now, calls), calls, expected_.demand);
    }
    ++crowds_;
    const auto at = others_.opensFor(now, 2 * *places_ + 1);
    const auto trace = traceOf(judged_);
    send(at, *places_, expected_.demand);
    send(at + lateInWork(trace), 1, expected_.demand);
    send(at + afterWork(trace), *places_, expected_.demand);
}

} // namespace ratescope
