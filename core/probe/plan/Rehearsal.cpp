#include "core/probe/plan/Rehearsal.h"

namespace ratescope {
namespace {

/// A replay may have moved the last request by this much.
constexpr Duration replayEnd = 5ms;
/// Under a pace close to the refill, jitter moves the first refusal by this share of the requests.
constexpr double pacedWander = 0.25;
/// After a recovery, the next plan can see for next to nothing whether there is this much room.
constexpr double roomSeenAfterPoll = 3;

} // namespace

Rehearsal::Rehearsal(const Hypothesis& hypothesis, Trace trace, const Conditions& conditions)
    : conditions_(conditions), limiter_(hypothesis.after(trace)),
      limitsConcurrency_(limitsConcurrency(hypothesis.spec.algorithm)),
      miscount_(std::floor(conditions.unknownShare * hypothesis.spec.capacity)),
      played_{.now = std::max(conditions.start, trace.back().ended + replayEnd),
              .lastArrival = trace.back().ended + replayEnd,
              .leeway = conditions.leeway}
{
}

Rehearsal::Rehearsal(const Rehearsal& other)
    : conditions_(other.conditions_), limiter_(other.limiter_->clone()),
      limitsConcurrency_(other.limitsConcurrency_), miscount_(other.miscount_),
      played_(other.played_)
{
}

bool Rehearsal::admit(Instant time)
{
    for (auto left = std::erase_if(played_.departures, [&](Instant at) { return at <= time; });
         left > 0; --left)
        limiter_->release();
    played_.now = played_.lastArrival = time;
    played_.leeway.handleSent(time);
    const bool accepted = limiter_->admit(time);
    if (accepted && limitsConcurrency_)
        played_.departures.push_back(time + conditions_.latency);
    ++played_.requests;
    played_.refusals += accepted ? 0 : 1;
    return accepted;
}

Instant Rehearsal::timeOf(const ProbeStep& step, Instant start, std::uint32_t request) const
{
    const auto spacing = step.kind == ProbeStep::Kind::Paced
                             ? step.patience
                             : std::min(conditions_.latency, step.patience);
    const auto inWaves = [&](std::uint32_t size, Duration apart) {
        return start + request / size * apart + request % size * spacing;
    };
    return std::max(
        {start + request * spacing,
         inWaves(conditions_.requestsInOneSecond, 1s + conditions_.latency),
         inWaves(played_.leeway.mostInFlight().value_or(countless), conditions_.latency),
         played_.leeway.opensAt(), request > 0 ? played_.now + spacing : start});
}

void Rehearsal::play(const ProbeStep& step)
{
    if (!goesOn()) {
        played_.revealed.push_back({-unbounded, unbounded});
        return;
    }
    const auto start = std::max({step.at, played_.now, played_.leeway.opensAt()});
    const double room = roomAt(start);
    Range doubt{roomAt(std::max(start - conditions_.blur, played_.lastArrival)) - room - miscount_,
                roomAt(start + conditions_.blur) - room + miscount_};

    std::uint32_t accepted = 0;
    while (accepted < step.count && admit(timeOf(step, start, accepted)))
        ++accepted;
    double seen = accepted + roomAt(played_.now);
    double visible = step.count;
    if (accepted < step.count) {
        seen = accepted;
        // Those sent before the refusal came back are refused too.
        const auto heard = played_.now + conditions_.refusalLatency;
        const auto last = accepted < step.enough ? std::min(step.count, step.enough) : step.count;
        for (auto n = accepted + 1; n < last && timeOf(step, start, n) < heard; ++n)
            admit(timeOf(step, start, n));
        holdIfTold();
    } else if (step.kind == ProbeStep::Kind::Poll) {
        played_.pollAccepted = true;
        visible = roomSeenAfterPoll;
    }
    if (step.kind == ProbeStep::Kind::Paced && accepted < step.count)
        doubt = {-1 - accepted * pacedWander, 1 + accepted * pacedWander};
    else if (step.kind == ProbeStep::Kind::Paced)
        doubt = {};
    // Room beyond the step's count stays hidden.
    played_.revealed.push_back(
        {std::clamp(seen + doubt.low, 0.0, visible), std::clamp(seen + doubt.high, 0.0, visible)});
}

void Rehearsal::holdIfTold()
{
    const auto wait = limiter_->state(played_.now).retryIn;
    const auto hold =
        std::max(conditions_.lockOut, conditions_.hintEnd && wait > longHint ? wait : Duration(0));
    played_.held = hold > 0s;
    played_.now += hold;
}

bool Rehearsal::differsFrom(const Rehearsal& other) const
{
    return !std::ranges::equal(played_.revealed, other.played_.revealed, &Range::overlaps);
}

} // namespace ratescope
