#include "core/probe/LimitSearch.h"

#include "core/algorithms/Description.h"
#include "core/probe/diagnosis/Precision.h"
#include "core/probe/diagnosis/Trace.h"
#include "core/probe/search/Split.h"

namespace ratescope {
namespace {

/// With enough limits, anything can be explained.
constexpr int mostSuspected = 4;
/// A second limit shows within this many rounds of the first model's fall, if there is one.
constexpr int strainedRoundsToSplit = 3;
/// A window of fewer latencies than this can mimic a limit on concurrency.
constexpr int latenciesInWindow = 5;
/// A suspected limit may prove this many times slower than it seemed, and do so this often.
constexpr std::array slowerRooms{1.3, 1.7, 2.2};
constexpr int mostNarrowings = 3;
/// A hold may be repeated this often for refusals that the limits known can explain.
constexpr int mostCrowdedHolds = 2;
/// The hold's share of the lowest rate that the limits could have.
constexpr double justUnder = 0.99;
/// A window's end lets two windows' worth through together.
constexpr double windowsInOneBurst = 2;
/// After more limits were suspected and models overthrown than this, the last of a budget is better
/// spent on finding a pace that holds.
constexpr int upsetsToLoseHope = 3;
constexpr double shareForPace = 0.3;
/// The very last is spent so in any case, unless an answer is near.
constexpr double lastShareForPace = 0.1;

/// Two limits are likelier than one that fits only if something else had just used it, or only as a
/// rule that mimics others, with a window hardly longer than a request takes.
bool isStrained(const Diagnosis& diagnosis, Duration latency)
{
    const auto& candidates = diagnosis.candidates;
    if (candidates.empty() || limitsConcurrency(candidates.back().algorithm))
        return false;
    const auto mimicsConcurrency = [&](const Candidate& candidate) {
        return descriptionOf(candidate.algorithm).mimicsOthers &&
               fromSeconds(candidate.window.high) < latenciesInWindow * latency;
    };
    return !diagnosis.fitsUnspent() || std::ranges::all_of(candidates, mimicsConcurrency);
}

/// Whether more got through than an advertised limit allows, wherever its windows lie: all that it
/// holds, and all that comes back meanwhile.
bool wasExceeded(const ProbedLimit& told, Trace trace)
{
    if (told.rate.empty())
        return false;
    double used = 0;
    Instant last;
    for (const auto& seen : trace) {
        if (!seen.accepted())
            continue;
        used =
            std::max(used - told.rate.high * toSeconds(seen.sent - std::exchange(last, seen.sent)),
                     0.0) +
            told.costPerCall;
        if (used > windowsInOneBurst * told.capacity.high + told.costPerCall)
            return true;
    }
    return false;
}

double shareToKeep(int upsets, const Diagnosis& diagnosis)
{
    if (upsets > upsetsToLoseHope)
        return shareForPace;
    return areOneRule(diagnosis.candidates) && isNear(diagnosis.likeliest(), diagnosis.blur)
               ? 0
               : lastShareForPace;
}

/// The budget of which less than `share` would be left for the next plan.
std::optional<ProbeEnding> budgetRunningOut(Trace trace, const Conditions& conditions,
                                            const ProbePlan& next, double share)
{
    const auto start = next.empty() ? conditions.start : next.front().at;
    const auto isLow = [=](double left, double used) { return left < share * (left + used); };
    const auto refusals = std::ranges::count_if(trace, &Observation::refused);
    if (isLow(conditions.refusalsLeft, static_cast<double>(refusals)))
        return ProbeEnding::RefusalBudget;
    if (isLow(conditions.requestsLeft, static_cast<double>(trace.size())))
        return ProbeEnding::RequestBudget;
    if (isLow(toSeconds(conditions.deadline - start), toSeconds(start)))
        return ProbeEnding::TimeBudget;
    return std::nullopt;
}

} // namespace

LimitSearch::LimitSearch(const Random& random, const ProbeFindings& known, Duration horizon)
    : random_(random), horizon_(horizon)
{
    for (const auto& limit : known.limits)
        entries_.push_back({.found = limit, .room = sureRoomOf(limit)});
    if (entries_.empty() || known.incomplete)
        suspectAnother();
}

Round LimitSearch::nextRound(Trace trace, const Conditions& conditions, ProbeFindings& findings)
{
    reviewHold(trace, findings);
    auto round = plan(trace, conditions, findings);
    findings.limits.clear();
    for (const auto& entry : entries_) {
        if (entry.found)
            findings.limits.push_back(*entry.found);
    }
    if (std::erase_if(findings.advertised,
                      [&](const ProbedLimit& told) { return wasExceeded(told, trace); }) > 0)
        findings.quotasAreTrue = false;
    findings.incomplete = (gaveUp_ || findings.limits.size() < entries_.size()) &&
                          std::ranges::any_of(trace, &Observation::refused);
    findings.othersUseQuota = !trace.empty() && trace.front().refused();
    findings.ending = gaveUp_.value_or(ProbeEnding::Settled);
    return round;
}

Round LimitSearch::plan(Trace trace, const Conditions& conditions, ProbeFindings& findings)
{
    while (!gaveUp_) {
        // The latest comes first: it is usually the longest, and in the others' way.
        const auto open = std::find_if(entries_.rbegin(), entries_.rend(),
                                       [](const Entry& entry) { return !entry.found; });
        if (open != entries_.rend()) {
            const auto index = static_cast<std::size_t>(entries_.rend() - open) - 1;
            if (auto round = inquire(index, trace, conditions, findings))
                return std::move(*round);
        } else if (explainsWhatWasSetAside(trace)) {
            findings.diagnosis = lastSettled_;
            return hold(trace, conditions, findings);
        } else {
            gaveUp_ = ProbeEnding::NothingFits;
        }
    }
    findings.stage = ProbeStage::Hold;
    Round round{paceSearch_.nextPlan(trace, conditions, horizon_), conditions};
    findings.fastestHeld = paceSearch_.fastest();
    return round;
}

std::optional<Round> LimitSearch::inquire(std::size_t index, Trace trace,
                                          const Conditions& conditions, ProbeFindings& findings)
{
    auto& entry = entries_[index];
    auto& inquiry = entry.inquiry ? *entry.inquiry : entry.inquiry.emplace(random_);
    const auto others = sureRoomsBut(index);
    auto move = inquiry.nextMove(trace, others, conditions);
    findings.diagnosis = std::move(move.diagnosis);

    const bool isEmpty = move.state == Inquiry::State::NothingFits;
    const bool strained = isStrained(findings.diagnosis, conditions.latency);
    if ((isEmpty || strained) && narrowSuspected(index, trace)) {
        inquiry.giveWay();
        return std::nullopt;
    }
    if (isEmpty || (strained && entry.strainedRounds++ < strainedRoundsToSplit)) {
        if (const auto first =
                firstOfTwoLimits(inquiry.evidenceIn(trace, others), findings.diagnosis)) {
            entry.room = first;
            inquiry.standBack();
            suspectAnother(streaksOf(trace).back().first);
            return std::nullopt;
        }
    }
    switch (move.state) {
    case Inquiry::State::Searching:
        if (horizon_ > 0s)
            gaveUp_ =
                budgetRunningOut(trace, conditions, move.round.plan,
                                 shareToKeep(inquiry.upsets() + suspected_, findings.diagnosis));
        if (gaveUp_)
            break;
        findings.stage = ProbeStage::Search;
        return std::move(move.round);
    case Inquiry::State::Testing: findings.stage = ProbeStage::Test; return std::move(move.round);
    case Inquiry::State::Settled:
        entry.room = sureRoomOf(entry.found.emplace(probedLimitOf(findings.diagnosis)));
        lastSettled_ = findings.diagnosis;
        reopenContradicted(index, trace);
        if (dropDisproved(entry.room.value_or(SureRoom{})))
            findings.quotasAreTrue = false;
        break;
    case Inquiry::State::NothingFits:
        if (!inquiry.hasBegunAgain()) {
            inquiry.beginAgain(trace);
            setAside_ = trace.size();
        } else {
            gaveUp_ = ProbeEnding::NothingFits;
        }
        break;
    case Inquiry::State::NothingThere:
        // The first of two was only earlier use, or the second in disguise.
        // Or the second was a stray refusal, which the first has to be rid of.
        if (!entry.room) {
            if (index == 0 || entries_[index - 1].found || !entries_[index - 1].inquiry)
                gaveUp_ = ProbeEnding::NothingFits;
            else
                entries_[index - 1].inquiry->beginAgain(trace);
        }
        entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(index));
        setAside_ = trace.size();
        inheritRefusals(trace);
        break;
    case Inquiry::State::NothingToLearn:
        // A limit that is only suspected may be what keeps it from the tests that it needs.
        if (index > 0 && !entries_[index - 1].found && !std::exchange(hasSwapped_, true)) {
            entry.room = sureRoomOf(findings.diagnosis.candidates);
            inquiry.giveWay();
            std::swap(entry, entries_[index - 1]);
        } else {
            gaveUp_ = ProbeEnding::NothingToLearn;
        }
        break;
    }
    return std::nullopt;
}

/// The room of a limit that is only suspected was judged from few refusals. If it is really slower,
/// its refusals have been blamed on the next limit, which then fits without them.
bool LimitSearch::narrowSuspected(std::size_t next, Trace trace)
{
    const auto& inquiry = entries_[next].inquiry;
    if (next == 0 || !inquiry || narrowings_ == mostNarrowings)
        return false;
    auto& suspected = entries_[next - 1];
    const auto before = suspected.room;
    if (suspected.found || !before || before->memory == 0s)
        return false;
    for (const double slower : slowerRooms) {
        suspected.room = {before->calls, scaled(before->memory, slower),
                          scaled(before->window, slower)};
        const auto evidence = inquiry->evidenceIn(trace, sureRoomsBut(next));
        if (std::ranges::none_of(evidence, &Observation::refused))
            break;
        if (diagnosePlainly(evidence, {.seed = trace.size(), .quickBuckets = QuickBuckets::Never})
                .fitsUnspent()) {
            ++narrowings_;
            return true;
        }
    }
    suspected.room = before;
    return false;
}

/// What was blamed on a limit that is not there has to be explained by those that are.
void LimitSearch::inheritRefusals(Trace trace)
{
    const auto early = endOfEarlierUse(trace);
    for (auto& entry : entries_) {
        if (entry.inquiry && entry.found)
            entry.inquiry->answerFrom(static_cast<std::size_t>(
                std::ranges::upper_bound(trace, early, {}, &Observation::sent) - trace.begin()));
    }
    reopenContradicted(std::nullopt, trace);
}

/// Until then, something else may have filled a limit.
Instant LimitSearch::endOfEarlierUse(Trace trace) const
{
    Duration longest{};
    for (const auto& room : sureRoomsBut(std::nullopt))
        longest = std::max(longest, room.memory);
    return trace.front().sent + longest;
}

/// Which refusals a limit has to explain depends on the others, so each must still fit its own.
void LimitSearch::reopenContradicted(std::optional<std::size_t> settled, Trace trace)
{
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        auto& [inquiry, found, room, strainedRounds] = entries_[index];
        if (index == settled || !inquiry || !found)
            continue;
        const auto again = diagnose(inquiry->evidenceIn(trace, sureRoomsBut(index)),
                                    {FitEffort::thorough, trace.size()});
        const auto same =
            std::ranges::find(again.candidates, found->limit.rule.algorithm, &Candidate::algorithm);
        if (same == again.candidates.end() || !same->capacity.overlaps(found->capacity)) {
            found.reset();
            gaveUp_ = ++suspected_ > mostSuspected ? ProbeEnding::NothingFits : gaveUp_;
        }
    }
}

/// A limit taken on trust is false if it would have left this one, which refused, nothing to do.
bool LimitSearch::dropDisproved(SureRoom measured)
{
    const auto isStricter = [&](const Entry& entry) {
        return !entry.inquiry && entry.room && measured.window > 0s &&
               entry.room->calls <= measured.calls && entry.room->window > measured.memory;
    };
    return std::erase_if(entries_, isStricter) > 0;
}

/// Refusals can be set aside only if they came while a limit was about full, or so early that
/// something else may have filled it.
bool LimitSearch::explainsWhatWasSetAside(Trace trace) const
{
    if (setAside_ == 0)
        return true;
    const auto early = endOfEarlierUse(trace);
    const auto unexplained = blamedBeyond(sureRoomsBut(std::nullopt), trace);
    return std::ranges::none_of(streaksOf(trace.first(setAside_)), [&](const Streak& streak) {
        return unexplained[streak.first].refused() && trace[streak.first].sent > early;
    });
}

Round LimitSearch::hold(Trace trace, Conditions conditions, ProbeFindings& findings)
{
    if (horizon_ == 0s || (findings.held && findings.held->length >= horizon_))
        return {};
    const Leeway leeway(sureRoomsBut(std::nullopt), trace,
                        crowdedHolds_ > 0 ? Leeway::Delays::All : Leeway::Delays::Usual);
    const auto places = leeway.mostInFlight();
    // Under a limit on concurrency, each place is taken again as soon as it is free.
    const auto placeGap =
        places ? latencyQuantile(trace, Admission::Accepted, 0) / *places / 2 : 0s;
    const auto gap = scaled(std::max(leeway.steadyGap(), placeGap), 1 / justUnder);
    auto start = std::max(conditions.start, leeway.opensForPace());
    for (const auto& entry : entries_) {
        if (entry.found && !entry.found->lockOut.empty() && endsInRefusal(trace))
            start = std::max(start, trace.back().ended + fromSeconds(entry.found->lockOut.high));
    }
    conditions.leeway = leeway;
    holdFrom_ = trace.size();
    findings.stage = ProbeStage::Hold;
    findings.holdingSince = start;
    return {{holdStep(start, gap, horizon_, conditions)}, conditions};
}

void LimitSearch::reviewHold(Trace trace, ProbeFindings& findings)
{
    const auto from = std::exchange(holdFrom_, std::nullopt);
    if (!from)
        return;
    findings.holdingSince.reset();
    if (std::ranges::any_of(trace.subspan(*from), &Observation::refused)) {
        findings.held.reset();
        // A request that was held up on its way can crowd the next ones, under a limit known.
        const auto beyond = blamedBeyond(sureRoomsBut(std::nullopt), trace);
        if (std::ranges::any_of(Trace(beyond).subspan(*from), &Observation::refused) ||
            ++crowdedHolds_ > mostCrowdedHolds)
            suspectAnother();
        return;
    }
    // After a pause it begins anew, and the longest counts.
    const auto held = paceHeldIn(trace.subspan(*from));
    if (held && (!findings.held || held->length > findings.held->length))
        findings.held = held;
}

void LimitSearch::suspectAnother(std::size_t from)
{
    if (++suspected_ > mostSuspected)
        gaveUp_ = ProbeEnding::NothingFits;
    else
        entries_.push_back(
            {Inquiry(Random(static_cast<std::uint64_t>(random_.between(0, 1e9))), from)});
}

std::vector<SureRoom> LimitSearch::sureRoomsBut(std::optional<std::size_t> index) const
{
    std::vector<SureRoom> rooms;
    for (std::size_t other = 0; other < entries_.size(); ++other) {
        if (const auto& room = entries_[other].room; room && other != index)
            rooms.push_back(*room);
    }
    return rooms;
}

} // namespace ratescope
