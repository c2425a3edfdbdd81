#include "core/probe/Strategy.h"

#include "core/probe/Precision.h"
#include "core/probe/Trace.h"

namespace ratescope {
namespace {

constexpr int mostRestarts = 5;
constexpr int mostIdlePlans = 7;
constexpr int mostDetailPlans = 2;

Plan pollsUntilRecovery(Trace trace, const Streak& streak, Instant earliest)
{
    const auto since = trace[streak.first].sent;
    return recoveryPlan(since, std::max(earliest, since + 2 * streak.length(trace)));
}

/// One poll that halves the doubt about a lock-out, if one is under way and the doubt is large.
Plan lockOutPoll(Trace trace, const Streak& streak, Range lockOut, Instant earliest)
{
    const auto at = trace[streak.first].sent + fromSeconds(lockOut.middle());
    if (streak.recovery || spreadOf(lockOut) < 0.03 || at < earliest || lockOut.width() < 0.1)
        return {};
    return {{Step::Kind::Poll, at}};
}

} // namespace

std::optional<Strategy::Move> Strategy::openingMove(Trace trace, const Conditions& conditions,
                                                    std::optional<Instant> hintEnd)
{
    const auto streaks = streaksOf(trace);
    if (streaks.empty())
        return Move{rampPlan(conditions.start)};
    if (streaks.size() == 1 && !streaks[0].recovery)
        return Move{pollsUntilRecovery(trace, streaks[0], hintEnd.value_or(conditions.start))};
    // A quota that was all spent has shown nothing of its size.
    if (streaks.size() == 1 && std::ranges::count_if(trace, &Observation::accepted) == 1)
        return Move{rampPlan(conditions.start)};
    return std::nullopt;
}

Strategy::Move Strategy::nextMove(Trace trace, const Diagnosis& diagnosis,
                                  const Conditions& conditions)
{
    if (diagnosis.candidates.empty())
        return withoutFit(trace, conditions);
    const auto streak = streaksOf(trace).back();
    if (diagnosis.secondLimit) {
        if (diagnosis.secondLimit->refusedFor.high == unbounded)
            return {pollsUntilRecovery(trace, streak, conditions.start)};
        return {.ending = Ending::NothingToLearn};
    }
    if (!diagnosis.lockOut)
        return narrow(diagnosis, conditions);

    if (auto poll = lockOutPoll(trace, streak, *diagnosis.lockOut, conditions.start); !poll.empty())
        return {poll};
    auto locked = conditions;
    locked.lockOut = fromSeconds(diagnosis.lockOut->high) + conditions.blur;
    if (!streak.recovery)
        locked.start = std::max(locked.start, trace[streak.first].ended + locked.lockOut);
    auto move = narrow(diagnosis, locked);
    for (auto& step : move.plan)
        step.at = std::max(step.at, locked.start);
    return move;
}

Strategy::Move Strategy::withoutFit(Trace trace, const Conditions& conditions)
{
    const auto streaks = streaksOf(trace);
    if (!streaks.back().recovery)
        return {pollsUntilRecovery(trace, streaks.back(), conditions.start)};
    if (++restarts_ > mostRestarts)
        return {.ending = Ending::NothingFits};
    // Whatever came before the probe has worn off after a rest of twice the longest refusal.
    Duration longest{};
    for (const auto& streak : streaks)
        longest = std::max(longest, trace[*streak.recovery].sent - trace[streak.first].sent);
    return {rampPlan(conditions.start + scaled(longest, random_.between(0.5, 2.5)))};
}

void Strategy::noteProgress(const Diagnosis& diagnosis)
{
    if (std::exchange(assumption_, diagnosis.assumption) != diagnosis.assumption)
        leastDoubt_ = unbounded;
    double doubt = 0;
    for (const auto& candidate : diagnosis.candidates) {
        const double rates = candidate.rate.empty() ? 1 : candidate.rate.high / candidate.rate.low;
        doubt += 10 + std::log(std::log(rates) + 0.005) +
                 std::log(std::log(candidate.capacity.high / candidate.capacity.low) + 0.005) + 1;
    }
    idlePlans_ = doubt < leastDoubt_ - 0.05 ? 0 : idlePlans_ + 1;
    leastDoubt_ = idlePlans_ == 0 ? doubt : leastDoubt_;

    std::optional<std::pair<Algorithm, Assumption>> lone;
    if (areOneRule(diagnosis.candidates))
        lone = {diagnosis.candidates.front().algorithm, diagnosis.assumption};
    if (std::exchange(favourite_, lone) == lone && lone)
        ++plansOutlived_;
    else
        plansOutlived_ = confirmations_ = 0;
}

Strategy::Move Strategy::narrow(const Diagnosis& diagnosis, const Conditions& conditions)
{
    noteProgress(diagnosis);
    const auto& first = diagnosis.candidates.front();
    const bool tight = favourite_ && isTight(first, diagnosis.blur);
    const bool nearlyThere = std::ranges::all_of(diagnosis.candidates, [&](const Candidate& c) {
        return spreadOf(c.rate) < 3 * wantedSpread(c, diagnosis.blur) + 0.01;
    });
    const bool stalled = idlePlans_ >= (nearlyThere ? mostIdlePlans : 3 * mostIdlePlans);
    const bool wantsDetails = tight && !isComplete(first) && detailPlans_++ < mostDetailPlans;
    // The panel is only a sample, and may mispredict. A long rest clears every limiter's slate.
    if (!tight && !stalled && idlePlans_ % 3 == 2)
        return {confirmingPlan(diagnosis, conditions, Rest::UntilFull, random_)};
    if ((!tight && !stalled) || wantsDetails) {
        if (auto plan = mostTellingPlan(diagnosis, conditions, random_); !plan.empty())
            return {std::move(plan)};
        if (!tight) {
            ++idlePlans_;
            return {confirmingPlan(diagnosis, conditions, Rest::UntilFull, random_)};
        }
    }
    if (!favourite_)
        return {.ending = Ending::NothingToLearn};

    // Whatever was assumed beyond the plain models, headers included, has to pass a test.
    int tests = diagnosis.assumption > Assumption::Rounding ? 2 : 1;
    // Until it has been left to empty, a partly spent counter looks just like a smaller one.
    const bool counter = first.algorithm == Algorithm::SlidingCounter;
    if (diagnosis.assumption == Assumption::Nothing && plansOutlived_ >= 3 && !counter)
        tests = 0;
    if (confirmations_++ < tests)
        return {confirmingPlan(diagnosis, conditions, counter ? Rest::UntilFull : Rest::Short,
                               random_)};
    return {.ending = tight ? Ending::Settled : Ending::NothingToLearn};
}

} // namespace ratescope
