#include "core/probe/plan/Panel.h"

#include "core/algorithms/Description.h"
#include "core/probe/diagnosis/Precision.h"

namespace ratescope {
namespace {

/// The work of weighing a plan grows with the square of this.
constexpr std::size_t panelSize = 48;
/// The weights are rough, so their ratios are toned down by this power.
constexpr double trustInWeights = 0.7;
/// Of a candidate's weight, the share given to its roundest window.
constexpr double shareOfRound = 0.5;
/// A margin of this share of a window on each side leaves a range well within what is wanted.
constexpr double marginInWindows = 0.005;
/// A burst goes this many times faster than the refill: the less, the slower refusals come back,
/// since all that is in flight at the first is refused too.
constexpr int slowestBurst = 3;
constexpr int fastestBurst = 6;
/// A hasty burst has as many in flight as a ramp may have, but gives a quick server time to answer.
constexpr std::uint32_t hastyInFlight = 32;
/// They may all be refused, which must leave most of the budget.
constexpr std::uint32_t refusalsPerHasty = 8;
constexpr Duration shortestPatience = 2ms;

/// Only a window that a request opens can be changed without moving its boundaries.
std::optional<Hypothesis> roundOne(const Candidate& candidate)
{
    const auto& description = descriptionOf(candidate.algorithm);
    const Hypothesis* likeliest = nullptr;
    auto windows = Range::nothing();
    for (const auto& hypothesis : candidate.hypotheses) {
        if (hypothesis.spec.alignment == Alignment::Clock || hypothesis.usedBefore)
            continue;
        windows.include(Range::exactly(toSeconds(hypothesis.spec.window)));
        likeliest = !likeliest || hypothesis.weight > likeliest->weight ? &hypothesis : likeliest;
    }
    if (!likeliest || !hasWindow(candidate.algorithm) || description.refillsSmoothly)
        return std::nullopt;
    // The witnesses stop a little short of the range's ends.
    const double beyond = windows.width() / 4;
    auto round = *likeliest;
    round.spec.window =
        roundestDurationIn({std::max(windows.low - beyond, candidate.window.low),
                            std::min(windows.high + beyond, candidate.window.high)});
    return round;
}

} // namespace

Panel::Panel(const Diagnosis& diagnosis, const Conditions& conditions) : conditions_(&conditions)
{
    double total = 0;
    const auto seat = [&](const Hypothesis& hypothesis, double weight, bool isRound) {
        members_.emplace_back(hypothesis, diagnosis.explained, conditions);
        seats_->push_back({hypothesis.spec, std::pow(weight, trustInWeights), isRound});
        total += seats_->back().chance;
    };
    for (const auto& candidate : diagnosis.candidates) {
        const auto& all = candidate.hypotheses;
        const auto places = std::min(all.size(), panelSize / diagnosis.candidates.size());
        const double standsFor = static_cast<double>(all.size()) / static_cast<double>(places);
        for (std::size_t place = 0; place < places; ++place) {
            const auto& hypothesis = all[(2 * place + 1) * all.size() / (2 * places)];
            seat(hypothesis, hypothesis.weight * standsFor, false);
        }
        if (const auto round = roundOne(candidate))
            seat(*round, shareOfRound * candidate.weight(), true);
    }
    for (auto& each : *seats_)
        each.chance /= total;
}

void Panel::play(const ProbePlan& plan)
{
    for (auto& member : members_) {
        for (const auto& step : plan)
            member.play(step);
    }
}

Panel Panel::after(const ProbePlan& plan) const
{
    auto later = *this;
    later.play(plan);
    return later;
}

std::uint32_t Panel::mostAccepted(const ProbeStep& step) const
{
    std::uint32_t most = 0;
    for (auto member : members_) {
        const auto before = member.requests() - member.refusals();
        member.play(step);
        most = std::max(most, member.requests() - member.refusals() - before);
    }
    return most;
}

std::vector<Instant> Panel::recoveries() const
{
    std::vector<Instant> moments;
    for (const auto& member : members_) {
        if (member.goesOn() && member.roomAt() > member.now())
            moments.push_back(member.roomAt());
    }
    std::ranges::sort(moments);
    return moments;
}

std::optional<Bracket> Panel::roundRecovery() const
{
    std::optional<Bracket> moment;
    double chance = 0;
    for (std::size_t i = 0; i < members_.size(); ++i) {
        const auto& member = members_[i];
        if (seats()[i].isRound && seats()[i].chance > chance && member.goesOn() &&
            member.roomAt() > member.now()) {
            chance = seats()[i].chance;
            moment = {member.roomAt(), marginFor(seats()[i].spec.window, *conditions_)};
        }
    }
    return moment;
}

Duration patienceFor(const LimiterSpec& spec, const Conditions& conditions)
{
    const auto turn = refillTime(spec) / spec.capacity;
    const auto catchingUp = std::clamp(conditions.refusalLatency / slowestBurst,
                                       turn / fastestBurst, turn / slowestBurst);
    // Once a refusal would be back, there is no need to wait for a slow success.
    return std::min(catchingUp, 2 * conditions.refusalLatency + serverLag);
}

Duration hastyPatience(const Conditions& conditions)
{
    return std::max(conditions.latency /
                        std::clamp(conditions.refusalsLeft / refusalsPerHasty, 1U, hastyInFlight),
                    shortestPatience);
}

Instant startWithRoom(const LimiterSpec& spec, const Conditions& conditions)
{
    return std::max(conditions.start, conditions.leeway.opensAt(2 * (spec.capacity + 2)));
}

Duration marginFor(Duration window, const Conditions& conditions)
{
    return conditions.blur + serverLag + scaled(window, marginInWindows);
}

ProbePlan pollsAt(std::vector<Instant> moments, std::optional<Bracket> round)
{
    if (round) {
        std::erase_if(moments, [&](Instant at) { return abs(at - round->at) < 3 * round->margin; });
        moments.insert(moments.end(), {round->at - round->margin, round->at + round->margin});
    }
    std::ranges::sort(moments);
    ProbePlan plan;
    for (const auto at : moments)
        plan.push_back({ProbeStep::Kind::Poll, at});
    return plan;
}

} // namespace ratescope
