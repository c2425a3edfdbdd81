#include "core/probe/plan/Trial.h"

#include "core/algorithms/Description.h"
#include "core/probe/diagnosis/Places.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/plan/Panel.h"

namespace ratescope {
namespace {

// In windows.
/// A rest goes on for this long after all room is back. A bucket shows its size only by
/// overflowing, and a window that follows the clock only by being opened late.
constexpr Range extraRest{0.15, 0.4};
/// And for at least so many requests' worth, where there is room for few.
constexpr double extraTurns = 1.3;
/// From the first requests to the drain.
constexpr Range pauseBeforeDrain{0.5, 0.8};
/// From the drain's end to the recovery.
constexpr double leastWait = 0.25;
/// No start is put off by more than this for doubt about the rate.
constexpr double mostDoubt = 0.2;

/// From the recovery of a limiter that refills smoothly to its second drain.
constexpr Range pauseBetweenDrains{0.25, 0.55};

/// A wait of this share of the others cannot be the same lock-out.
constexpr double shorterWait = 0.35;
/// The requests that open a window: more where refusals count, or they would hide when those
/// expire.
constexpr double openers = 1;
constexpr double openersWhereRefusalsCount = 4;
/// The share of a window's capacity that is asked for just after its end: less where time and
/// requests are short.
constexpr double askedAfterRest = 0.5;
constexpr double askedAtOnce = 0.03;
/// This share of a drain is sure to be accepted, so it can be hasty.
constexpr double sureShare = 0.8;
/// A drain gives up at this multiple of the capacity, and a few more.
constexpr std::uint32_t drainInCapacities = 4;
constexpr std::uint32_t drainBesides = 40;
/// Polls are this many spreads apart, which leaves the range a little narrower than wanted.
constexpr double pollGapInSpreads = 1.6;
constexpr std::int64_t mostPollGaps = 7;
constexpr std::int64_t mostPollGapsBesideRound = 3;
/// A capacity that is known no better than this is taken at its least.
constexpr double openCapacity = 0.5;

/// Where a bucket has never overflowed, a drawn capacity would only make the rest too long.
Hypothesis subjectOf(const Candidate& candidate)
{
    auto subject = candidate.best;
    if (hasRate(candidate.algorithm) && spreadOf(candidate.capacity) > openCapacity) {
        subject.spec.capacity = static_cast<std::uint32_t>(candidate.capacity.low);
        subject.spent = std::min(subject.spent, subject.spec.capacity);
    }
    return subject;
}

class Trial {
public:
    Trial(const Diagnosis& diagnosis, const Conditions& conditions, Random& random)
        : conditions_(conditions), random_(random), candidate_(diagnosis.likeliest()),
          subject_(subjectOf(candidate_)), rehearsal_(subject_, diagnosis.explained, conditions),
          panel_(diagnosis, conditions), window_(refillTime(subject_.spec)),
          margin_(marginFor(window_, conditions)),
          doubt_(margin_ + scaled(window_, std::min(2 * spreadOf(candidate_.rate), mostDoubt))),
          pollGap_(scaled(window_, pollGapInSpreads * wantedSpread(candidate_, diagnosis.blur)))
    {
        if (const auto quickest = quickestRecovery(diagnosis.explained);
            longestStreak(diagnosis.explained) < quickest && quickest < window_)
            likeWaits_ = quickest;
    }

    ProbePlan plan(TrialStart start)
    {
        if (conditions_.lockOut > 0s)
            fillTwiceThenExceed();
        else
            splitDrain(start);
        return plan_;
    }

private:
    void add(const ProbeStep& step)
    {
        rehearsal_.play(plan_.emplace_back(step));
        panel_.play({step});
    }

    void burst(Instant at, double count)
    {
        add({ProbeStep::Kind::Burst, at, static_cast<std::uint32_t>(std::max(count, 1.0)),
             patienceFor(subject_.spec, conditions_)});
    }

    void drain(Instant at)
    {
        const auto sure = static_cast<std::uint32_t>(sureShare * rehearsal_.roomAt(at));
        const auto patience = hastyPatience(conditions_);
        if (sure > 1 && patience < patienceFor(subject_.spec, conditions_))
            add({ProbeStep::Kind::Burst, at, sure, patience});
        ProbeStep rest{ProbeStep::Kind::Burst, at,
                       drainInCapacities * subject_.spec.capacity + drainBesides,
                       patienceFor(subject_.spec, conditions_)};
        rest.enough = panel_.mostAccepted(rest) + 1;
        add(rest);
    }

    Duration part(Range windows)
    {
        return scaled(window_, random_.between(windows.low, windows.high));
    }

    /// Every refusal is a lock-out, so acceptances show one side of the window.
    void fillTwiceThenExceed()
    {
        burst(rehearsal_.fullAt() + doubt_, candidate_.capacity.low);
        burst(rehearsal_.fullAt() + doubt_, candidate_.capacity.low);
        const bool smooth = descriptionOf(candidate_.algorithm).refillsSmoothly;
        drain(smooth ? rehearsal_.now() + part(pauseBeforeDrain) : rehearsal_.fullAt() - doubt_);
    }

    void splitDrain(TrialStart start)
    {
        const auto& description = descriptionOf(candidate_.algorithm);
        auto at = rehearsal_.roomAt();
        if (start == TrialStart::AfterRest)
            at = rehearsal_.fullAt() + doubt_ +
                 std::max(part(extraRest), scaled(window_, extraTurns / subject_.spec.capacity));
        else if (at > rehearsal_.now())
            at += doubt_;
        // A bucket that was partly spent may be far larger than it has yet shown.
        if (start == TrialStart::AfterRest && !candidate_.fitsUnspent &&
            candidate_.capacity.high == maxCapacity)
            at += 2 * window_;
        if (description.refillsSmoothly && subject_.spec.capacity > 2) {
            // The second drain measures how much has come back.
            drain(at);
            drain(rehearsal_.roomAt() + part(pauseBetweenDrains));
            pollAcrossRecovery();
            return;
        }
        const double room = rehearsal_.roomAt(at);
        const double wanted = subject_.spec.countsRefusals ? openersWhereRefusalsCount : openers;
        const bool isOpen = description.resetsAtOnce() && room < subject_.spec.capacity;
        if (!isOpen)
            burst(at, std::min(wanted, room - 1));
        const double opened = subject_.spec.capacity - rehearsal_.roomAt(rehearsal_.now());

        at = timeToDrain();
        drain(at);
        pollAcrossRecovery();
        // Either all the room is back now, or only what the first requests took. A counter would
        // have a share of it.
        const double share = start == TrialStart::AfterRest ? askedAfterRest : askedAtOnce;
        const double asked = description.resetsAtOnce() ? share * subject_.spec.capacity : 0;
        if (subject_.spec.capacity > 1 && plan_.back().kind == ProbeStep::Kind::Poll) {
            const double count = std::max(std::min(opened, 2 * wanted), asked) + 1;
            plan_.push_back(
                {ProbeStep::Kind::Burst, at,
                 std::min(static_cast<std::uint32_t>(count), subject_.spec.capacity - 1),
                 conditions_.latency});
        }
    }

    /// Before the first requests expire, and so that the wait is unlike those so far.
    Instant timeToDrain()
    {
        const auto& spec = subject_.spec;
        const auto& description = descriptionOf(spec.algorithm);
        const auto now = rehearsal_.now();
        auto drained = rehearsal_;
        drained.play({ProbeStep::Kind::Burst, now,
                      static_cast<std::uint32_t>(rehearsal_.roomAt(now)) + 1,
                      patienceFor(spec, conditions_)});
        const auto draining = drained.now() - now;
        const auto expiry = description.resetsAtOnce()    ? rehearsal_.fullAt()
                            : description.refillsSmoothly ? now + window_ / spec.capacity
                                                          : now + window_;
        const auto latest = expiry - doubt_ - draining;
        auto at = now + scaled(latest - now,
                               random_.between(pauseBeforeDrain.low, pauseBeforeDrain.high));
        // Polls must have time to show that the wait is as long as foreseen.
        at = std::min(at, latest - scaled(window_, leastWait));
        if (likeWaits_) {
            const auto late = latest - scaled(*likeWaits_, shorterWait);
            at = expiry - late - draining < scaled(*likeWaits_, 2 * shorterWait) ? late : now;
        }
        // A long hint would forbid the polls.
        return std::max({now, at, conditions_.hintEnd ? latest - longHint / 2 : now});
    }

    /// When the limiters like the subject will have room again.
    std::vector<Instant> recoveries() const
    {
        auto moments = panel_.recoveries();
        std::erase_if(moments, [&](Instant at) { return at > rehearsal_.roomAt() + window_; });
        return moments;
    }

    void pollAcrossRecovery()
    {
        auto moments = recoveries();
        if (moments.empty())
            return;
        const auto from = moments.front() - margin_;
        const auto span = moments.back() + margin_ - from;
        const auto round = span > 2 * pollGap_ ? panel_.roundRecovery() : std::nullopt;
        const auto mostGaps = subject_.spec.countsRefusals ? 1
                              : round                      ? mostPollGapsBesideRound
                                                           : mostPollGaps;
        const auto gaps = std::min(span / pollGap_ + 1, mostGaps);
        std::vector<Instant> polls;
        if (gaps <= 2 && from > rehearsal_.now() + margin_)
            polls.push_back(from);
        for (std::int64_t gap = 1; gap < gaps; ++gap)
            polls.push_back(from + span * gap / gaps);
        for (const auto& poll : pollsAt(std::move(polls), round))
            add(poll);
        // The last is placed after the others are played, as a refusal that counts puts it off.
        if (moments = recoveries(); !moments.empty())
            add({ProbeStep::Kind::Poll, moments.back() + margin_});
    }

    const Conditions& conditions_;
    Random& random_;
    const Candidate& candidate_;
    Hypothesis subject_;
    Rehearsal rehearsal_;
    Panel panel_;
    Duration window_;
    Duration margin_;
    Duration doubt_;
    Duration pollGap_;
    /// Set while one lock-out of this length could have caused every wait.
    std::optional<Duration> likeWaits_;
    ProbePlan plan_;
};

} // namespace

ProbePlan crowdPlan(const Candidate& places, Trace evidence, const Conditions& conditions)
{
    const auto start = startWithRoom(places.best.spec, conditions);
    const auto count = static_cast<std::uint32_t>(places.capacity.high);
    return {{ProbeStep::Kind::Burst, start, count},
            {ProbeStep::Kind::Poll, start + lateInWork(evidence)},
            {ProbeStep::Kind::Burst, start + afterWork(evidence), count}};
}

ProbePlan trialPlan(const Diagnosis& diagnosis, const Conditions& conditions, TrialStart start,
                    Random& random)
{
    if (limitsConcurrency(diagnosis.likeliest().algorithm))
        return crowdPlan(diagnosis.likeliest(), diagnosis.explained, conditions);
    auto later = conditions;
    later.start = startWithRoom(subjectOf(diagnosis.likeliest()).spec, conditions);
    return Trial(diagnosis, later, random).plan(start);
}

} // namespace ratescope
